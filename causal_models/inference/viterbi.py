"""The best cause and effect that do not overlap."""

from typing import NamedTuple

import numpy as np

from causal_models.inference.scores import Floats


class Role(NamedTuple):
    """For each word: the score of starting the span there, of ending it there, and of lying inside it."""

    start: Floats
    end: Floats
    inside: Floats


def best_pair(cause: Role, effect: Role) -> tuple[range, range]:
    """Viterbi decoding over `O* cause+ O* effect+ O*` and its mirror image. It needs two words or more."""
    forward_score, cause_first, effect_second = _best_in_order(cause, effect)
    mirror_score, effect_first, cause_second = _best_in_order(effect, cause)
    return (cause_first, effect_second) if forward_score >= mirror_score else (cause_second, effect_first)


def _best_in_order(first: Role, second: Role) -> tuple[float, range, range]:
    first_opened, first_closed = _extend(first, 0.0)
    best_before = np.concatenate([[-np.inf], np.maximum.accumulate(first_closed)[:-1]])
    second_opened, second_closed = _extend(second, best_before)
    later = _trace_back(second_opened, second_closed)
    return float(second_closed.max()), _trace_back(first_opened, first_closed[: later.start]), later


def _extend(role: Role, before: Floats | float) -> tuple[Floats, Floats]:
    """The chain never loops back, so each step of the recurrence is one running maximum."""
    total = np.cumsum(role.inside)
    opened = before + role.start + role.inside - total
    return opened, np.maximum.accumulate(opened) + total + role.end


def _trace_back(opened: Floats, closed: Floats) -> range:
    stop = int(closed.argmax()) + 1
    return range(int(opened[:stop].argmax()), stop)
