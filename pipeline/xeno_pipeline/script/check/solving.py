"""Whether any values of its facts would make a condition hold."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from xeno_pipeline.script.check.domains import Domain, Plain
from xeno_voice.core.bank import Condition
from xeno_voice.core.conditions import compare, tests_in
from xeno_voice.core.values import comparable

MOST_STEPS = 50_000
_OTHER_WORD = " "  # which no condition can name
_EQUAL = [(0, 0), ("a", "a")]
_UNEQUAL = [(0, 1), (1, 0), ("a", "b")]
Unknown = tuple[str, ...]  # a fact, or two that are compared with each other


def can_hold(condition: Condition, domain_of: Callable[[str], Domain]) -> bool | None:
    """None if MOST_STEPS did not settle it. How two facts compare is taken as free of their other tests."""
    tests: dict[Unknown, list[Condition]] = defaultdict(list)
    for test in tests_in(condition):
        tests[_unknown(test)].append(test)
    choices = {unknown: _choices(unknown, own, domain_of) for unknown, own in tests.items()}
    steps = 0

    def given(part: Condition, unknown: Unknown, value: Any) -> Condition | bool:
        """What is left to decide once this value is known."""
        nonlocal steps
        steps += 1
        if part.fact:
            return _passes(part, value) if _unknown(part) == unknown else part
        parts = [given(inner, unknown, value) for inner in part.parts]
        if part.op == "not":
            return not parts[0] if isinstance(parts[0], bool) else Condition("not", parts=(parts[0],))
        decisive = part.op == "or"
        if any(inner is decisive for inner in parts):
            return decisive
        left = tuple(inner for inner in parts if not isinstance(inner, bool))
        return Condition(part.op, parts=left) if left else not decisive

    order = sorted(tests, key=lambda unknown: -len(tests[unknown]))  # a contradiction needs a fact tested twice
    pending, seen = [(condition, 0)], set()
    while pending:
        rest, depth = pending.pop()
        for value in choices[order[depth]]:
            if steps > MOST_STEPS:
                return None
            if (left := given(rest, order[depth], value)) is True:
                return True
            if isinstance(left, Condition) and (left, depth) not in seen:
                seen.add((left, depth))
                pending.append((left, depth + 1))
    return False


def _unknown(test: Condition) -> Unknown:
    return tuple(sorted((test.fact, test.other_fact))) if test.other_fact else (test.fact,)


def _passes(test: Condition, value: Any) -> bool:
    if not test.other_fact:
        return compare(test.op, value, [comparable(wanted) for wanted in test.values])
    own, other = value if test.fact <= test.other_fact else value[::-1]
    return compare(test.op, own, [other])


def _choices(unknown: Unknown, tests: list[Condition], domain_of: Callable[[str], Domain]) -> list[Any]:
    """One value for each way in which the tests can come out."""
    if len(unknown) == 2:
        return [*_EQUAL] if unknown[0] == unknown[1] else [*_EQUAL, *_UNEQUAL]
    domain, named = domain_of(unknown[0]), {comparable(value) for test in tests for value in test.values}
    edges = {0, *(value for value in named if isinstance(value, int)), *(end for ends in domain.ranges for end in ends)}
    near: list[Plain] = [(edge // domain.step + side) * domain.step for edge in sorted(edges) for side in (-1, 0, 1)]
    words = {value for value in named if isinstance(value, str)}
    near += [*sorted(words), *sorted((domain.words or {_OTHER_WORD}) - words)[:1]]
    return list({tuple(_passes(test, value) for test in tests): value for value in near if value in domain}.values())
