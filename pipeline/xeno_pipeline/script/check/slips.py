"""Facts, and words that they hold, which are one letter from another."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from xeno_pipeline.script.check.domains import ANYTHING, KEPT, Declared, domain_of, spellings
from xeno_pipeline.script.check.finding import Finding
from xeno_voice import Project
from xeno_voice.core.conditions import tests_in
from xeno_voice.core.names import fact_key
from xeno_voice.project.lines import Line

_SHORTEST, _LONGEST = 4, 80
_SERIAL = re.compile(r"\d+|(?<=[_.])(?:[a-z]|[ivx]+)$")  # door_2 is no slip for door_1, nor ending_b for ending_a


def check_slips(project: Project, declared: dict[str, Declared] | None) -> Iterator[Finding]:
    facts: dict[str, list[Line]] = defaultdict(list)
    words: dict[str, dict[str, list[Line]]] = defaultdict(lambda: defaultdict(list))
    tested, remembered, typed = set(), set(), set()
    for line in project.lines:
        if not (story := line.story):
            continue
        tests = tests_in(story.condition) if story.condition else ()
        uses = [(name, test.values) for test in tests for name in (test.fact, test.other_fact) if name]
        tested |= {name for fact, _ in uses for name in spellings(fact)}
        remembered |= {name for change in story.remember for name in spellings(change.fact)}
        for fact, values in [*uses, *((change.fact, (change.value,)) for change in story.remember)]:
            typed.add((line, fact))
            if not fact.startswith(("said.", "party.")):
                for name in spellings(fact):
                    facts[name].append(line)
            for word in values:
                if isinstance(word, str) and word:
                    words[spellings(fact)[0]][word].append(line)
    if declared is None:
        for slip, meant in _slips(facts, {*KEPT, *tested & remembered}, remembered):
            for line in (line for line in facts[slip] if (line, slip) in typed):
                yield Finding.at(project, line, "typo", f"the fact {slip} looks like {meant}", about=slip)
    for fact, uses_of in words.items():
        if (domain_of(fact, declared) or ANYTHING).words is None:
            for slip, meant in _slips(uses_of, set(map(fact_key, project.names)) if fact == "speaker.kind" else ()):
                for line in uses_of[slip]:
                    yield Finding.at(project, line, "typo", f"the value {slip} looks like {meant}", about=slip)


def _slips(
    uses: Mapping[str, list[Line]], sure: Collection[str], likely: Collection[str] = ()
) -> Iterator[tuple[str, str]]:
    """Each name with a neighbour that is more to be trusted: sure, more used, likely, or else met first."""
    names = dict.fromkeys([*uses, *sorted(sure)])
    trust = {name: (name in sure, len(uses.get(name, ())), name in likely, -n) for n, name in enumerate(names)}
    alike = defaultdict(set)
    for name in names:
        for part in _less_a_letter(name):
            alike[part, _SERIAL.sub("#", name).count("#")].add(name)
    for name in (name for name in uses if name not in sure):
        serial = _SERIAL.sub("#", name)
        near = {other for part in _less_a_letter(name) for other in alike[part, serial.count("#")]}
        better = [o for o in near if trust[o] > trust[name] and _SERIAL.sub("#", o) != serial and _is_one_off(name, o)]
        if better:
            yield name, max(better, key=trust.__getitem__)


def _less_a_letter(name: str) -> set[str]:
    return {name, *(name[:n] + name[n + 1 :] for n in range(min(len(name), _LONGEST)))}


def _is_one_off(a: str, b: str) -> bool:
    """A letter added, dropped or changed, or two that are swapped."""
    if max(len(a), len(b)) < _SHORTEST:
        return False
    n = next((n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    a, b = a[n:], b[n:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[:2][::-1] and a[2:] == b[2:])
