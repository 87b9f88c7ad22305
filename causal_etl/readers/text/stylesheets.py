"""Classes that a page's own style sheet raises or hides, as word processors' HTML has them."""

import re

from causal_etl.readers.text import styles

_SHEET = re.compile(r"<style[^<>]*>([^<]*+(?:<!--[^<]*+)?)", re.I)
_CONDITIONAL = re.compile(r"@[^{};]*+\{(?:[^{}]++|\{[^{}]*+\})*+\}")
_SELECTOR = re.compile(r"(?:<!--|\s)*+(?:span|font|a)?\.([\w-]+)\s*")
_CLASSED = re.compile(r"""<(?:span|font|a)\s[^<>]*?\bclass=["']?([\w -]+)""", re.I)
_MAY_MATTER = re.compile(r"vertical-align|display: ?none|position: ?relative")
_LONGEST_SHEET = 50_000  # a site's whole theme shows and hides in ways that only a browser could follow


def with_known_classes(html: str) -> str:
    """With "sup" or "sr-only" beside each such class, which is how `styles` knows them."""
    known = _classes("".join(_SHEET.findall(html)))
    if not known:
        return html
    return _CLASSED.sub(lambda tag: _with_class(tag, known), html)


def _classes(sheet: str) -> dict[str, str]:
    if len(sheet) > _LONGEST_SHEET or not _MAY_MATTER.search(sheet):
        return {}
    known = {}
    for rule in _CONDITIONAL.sub("", sheet).split("}"):
        selectors, _, style = rule.rpartition("{")
        for selector in filter(None, map(_SELECTOR.fullmatch, selectors.split(","))):
            if styles.is_raised("span", {"style": style}):
                known[selector[1]] = "sup"
            elif re.search("display: ?none", style) and sheet.count(f".{selector[1]}") == 1:  # else it may show again
                known[selector[1]] = "sr-only"
    return known


def _with_class(tag: re.Match[str], known: dict[str, str]) -> str:
    added = next(filter(None, map(known.get, tag[1].split())), None)
    if not added:
        return tag[0]
    opening = tag[0].removesuffix(tag[1])
    return f"{tag[0]} {added}" if opening.endswith(("'", '"')) else f'{opening}"{added}" {tag[1]}'
