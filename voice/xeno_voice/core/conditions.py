"""Whether a row's Condition holds, and which of its tests fails."""

from collections.abc import Iterator

from xeno_voice.core.bank import Condition
from xeno_voice.core.facts import Lookup
from xeno_voice.core.messages import Message, Why, message
from xeno_voice.core.values import comparable, shown


def holds(condition: Condition, facts: Lookup) -> bool:
    match condition.op:
        case "and":
            return all(holds(part, facts) for part in condition.parts)
        case "or":
            return any(holds(part, facts) for part in condition.parts)
        case "not":
            return not holds(condition.parts[0], facts)
    value = comparable(facts.value(condition.fact))
    wanted = [facts.value(condition.other_fact)] if condition.other_fact else condition.values
    return compare(condition.op, value, [comparable(other) for other in wanted])


def compare(op: str, value: int | str, wanted: list[int | str]) -> bool:
    """A word is neither more nor less than anything."""
    if op == "set":
        return value != 0
    if op in ("=", "!="):
        return (value in wanted) == (op == "=")
    if isinstance(value, str) or isinstance(limit := wanted[0], str):
        return False
    if op in ("<", "<="):
        return value < limit if op == "<" else value <= limit
    return value > limit if op == ">" else value >= limit


def why_not(condition: Condition, facts: Lookup) -> Message:
    """Such as `needs zone = swamp, and zone is forest`."""
    while condition.op == "and":
        condition = next(part for part in condition.parts if not holds(part, facts))
    names = dict.fromkeys(name for test in tests_in(condition) for name in (test.fact, test.other_fact) if name)
    found = [str(message(Why.FACT_IS, fact=name, value=shown(facts.value(name)))) for name in names]
    return message(Why.CONDITION_FAILS, condition=written(condition), facts=", ".join(found))


def tests_in(condition: Condition) -> Iterator[Condition]:
    if condition.fact:
        yield condition
    for part in condition.parts:
        yield from tests_in(part)


def written(condition: Condition) -> str:
    op, values = condition.op, [shown(value) if value != "" else '""' for value in condition.values]
    parts = [f"({written(part)})" if part.op in ("and", "or") else written(part) for part in condition.parts]
    if parts:
        return f"not {parts[0]}" if op == "not" else f" {op} ".join(parts)
    if len(values) > 1:
        return f"{condition.fact} {'in' if op == '=' else 'not in'} ({', '.join(values)})"
    return condition.fact if op == "set" else f"{condition.fact} {op} {condition.other_fact or values[0]}"
