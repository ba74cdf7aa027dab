"""What a whole project's cells say of each name: whether it is a fact, and what it holds."""

from collections import defaultdict
from collections.abc import Iterator

from xeno_pipeline.script.check.domains import ANYTHING, KEPT, Declared, domain_of, spellings
from xeno_voice import Project
from xeno_voice.core.bank import Change
from xeno_voice.core.names import fact_key, fold
from xeno_voice.project.lines import Line
from xeno_voice.project.story import read_condition, read_remember
from xeno_voice.project.story_clauses import Clause, key_of

_JOINTS = {"or": ("or", "|", "||"), "and": ("and", "&", "&&")}


class Usage:
    def __init__(self, project: Project, declared: dict[str, Declared] | None) -> None:
        self.declared, self.tables = declared or {}, set(map(fact_key, project.names))
        self.given = {*KEPT, *self.declared}  # the facts that surely get a value
        self.facts = set(self.given)
        self.numbers: set[str] = set()
        self.switches: set[str] = set()
        self.words: dict[str, set[str]] = defaultdict(set)
        self.remembered: set[tuple[str, object]] = set()
        of_triggers = {(row["Condition"], "") for row in project.triggers.rows.values()}
        for condition, remember in set(map(cells_of, project.lines)) | of_triggers:
            doubtful = {clause for _, clause in names_after_words(condition, "or")}
            for clause in (*tests_of(condition), *steps_of(remember)):
                if clause not in doubtful:
                    self._note(clause)

    def _note(self, clause: Clause) -> None:
        fact, sure = key_of(clause.subject), [operand for operand in clause.operands if not operand.is_also_text]
        values, tests = [value for it in sure for value in it.values], [test for it in sure for test in it.tests]
        self.facts.update(spellings(fact), (test.other_fact for test in tests if test.other_fact))
        self.words[fact].update(value for value in values if isinstance(value, str))
        if clause.sign == "+=" or any(test.op != "=" and not test.other_fact for test in tests):
            self.numbers.add(fact)
        if not clause.sign or any(isinstance(value, bool) for value in values):
            self.switches.add(fact)
        if isinstance(clause.meaning, Change):
            self.given.update(spellings(fact))
            self.remembered.add((fact, clause.meaning.value))

    def is_fact(self, name: str) -> bool:
        return name in self.facts or domain_of(name, self.declared) is not None

    def is_given(self, fact: str) -> bool:
        return fact in self.given or domain_of(fact, self.declared) is not None

    def is_sure_of(self, fact: str, word: str) -> bool:
        """Whether rules/facts.csv lists the word among the fact's values, or it is a kind that has a table."""
        listed = (domain_of(fact, self.declared) or ANYTHING).words or ()
        return word in listed or (fact.endswith(".kind") and word in self.tables)

    def holds(self, fact: str, word: str) -> bool:
        return word in self.words[fact] or self.is_sure_of(fact, word)


def cells_of(line: Line) -> tuple[str, str]:
    return line.story_cells.get("Condition", ""), line.story_cells.get("Remember", "")


def tests_of(cell: str) -> list[Clause]:
    return [clause for clause in read_condition(cell).clauses if clause.subject] if cell else []


def steps_of(cell: str) -> tuple[Clause, ...]:
    return read_remember(cell) if cell else ()


def names_after_words(cell: str, joint: str) -> Iterator[tuple[Clause, Clause]]:
    """`place = swamp` and `marsh`, for `place = swamp or marsh`."""
    head, end = None, 0
    for clause in tests_of(cell):
        if head and not clause.sign and fold(cell[end : clause.start]) in _JOINTS[joint]:
            if not clause.subject.startswith("{"):
                yield head, clause
        else:
            has_word = any(isinstance(it.values[0], str) for it in clause.operands if it.values and not it.tests)
            head = clause if has_word and clause.sign not in ("in", "not in") else None
        end = clause.end
