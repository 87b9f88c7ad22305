"""Union-find."""

from typing import Generic, TypeVar

Node = TypeVar("Node")


class DisjointSets(Generic[Node]):
    def __init__(self) -> None:
        self._parents: dict[Node, Node] = {}

    def root(self, node: Node) -> Node:
        while (parent := self._parents.setdefault(node, node)) != node:
            self._parents[node] = self._parents[parent]
            node = parent
        return node

    def join(self, first: Node, second: Node) -> None:
        self._parents[self.root(first)] = self.root(second)
