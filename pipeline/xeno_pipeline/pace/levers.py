"""The changes worth trying for a wish, likeliest first. A tally says who takes the time, and why lines are lost."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest

from xeno_pipeline.pace.changes import ROUND, SCALE, Cell, Changes, round_up, value_of
from xeno_pipeline.pace.measures import Wish, lines_by_member, outcomes, waits
from xeno_pipeline.pace.tally import Asked, Tally
from xeno_voice import Project
from xeno_voice.core.names import ROOT, is_within
from xeno_voice.project.rules import Rule, Rules, rule_key

CHANCES, COOLDOWNS = ("Chance", "AI Chance"), ("Speaker Cooldown", "Category Cooldown")
_LONGEST_WAIT, _MOST_RULES = 4, 8


def in_turns(lists: Iterable[Iterable[Changes]]) -> Iterator[Changes]:
    """The first of each, then the second of each, and so on."""
    return filter(None, chain.from_iterable(zip_longest(*lists)))


class Levers:
    """`tally` was played under `rules`. `keep` is the share of a rule's lines that a quieter move leaves."""

    def __init__(self, project: Project, rules: Rules, tally: Tally, *, priorities: bool, keep: float = 0.4) -> None:
        self._project, self._rules, self._tally = project, rules, tally
        self._priorities, self._keep = priorities, keep

    def moves(self, wish: Wish) -> list[Changes]:
        moves = ({c: v for c, v in move.items() if v != value_of(self._rules, c)} for move in self._moves(wish))
        allowed = (move for move in moves if move and (self._priorities or all(c.column != "Priority" for c in move)))
        return list({frozenset(move.items()): move for move in allowed}.values())

    def _moves(self, wish: Wish) -> Iterable[Changes]:
        if wish.is_wait and not wish.at_most:
            return self._space_out(wish)
        if wish.measure == "share":
            return self._share_out(wish)
        if wish.measure == "cut":
            return self._protect(wish) if wish.at_most else self._each_quieter([], wish)
        if wish.at_most and not wish.is_wait:
            return self._each_quieter(self._airtime(wish.place) if wish.measure == "talk" else self._most(wish), wish)
        if wish.measure == "heard":
            rules = self._most(wish, "asked")
            rivals = [rival for rival in self._airtime("") if any(self._outranks(rival, rule) for rule in rules)]
            return chain(self._louder(rules, outcomes(wish, self._tally)), self._each_quieter(rivals, wish))
        return in_turns(self._more_often(rule) for rule in self._most(wish, "chance", *_COOLING))

    # Which rules

    def _rule(self, asked: Asked) -> Rule:
        return self._rules.find(*asked) or Rule(asked.category or ROOT)

    def _row(self, category: str, art: str, wish: Wish | None = None) -> Asked:
        """The row that paces a request; or a new one, where that row paces more than the wish is about."""
        rule = self._rule(Asked(category, art))
        if wish and wish.art and not rule.art:
            return Asked(category, wish.art)
        if wish and wish.category and not is_within(rule.category, wish.category) and not rule.art:
            return Asked(wish.category)
        return Asked(rule.category, rule.art)

    def _most(self, wish: Wish, *counted: str) -> list[Asked]:
        """The rules of what the wish covers, by how often they had these outcomes. One that is off stays off."""
        counts: Counter[Asked] = Counter()
        for (table, category, art, outcome), times in sorted(self._tally.calls.items()):
            if outcome in (counted or ("said",)) and wish.covers(table, category, art):
                is_named = wish.category or wish.art
                is_heard = table in self._project.party and not self._rule(Asked(category, art)).off
                if is_named or is_heard or (wish.member and wish.member not in self._project.party):
                    counts[self._row(category, art, wish)] += times
        return [rule for rule, _ in counts.most_common(_MOST_RULES)]

    def _airtime(self, place: str) -> list[Asked]:
        seconds: dict[Asked, float] = {}
        for (where, asked), own in sorted(self._tally.airtime.items()):
            if own and place in ("", where):
                row = self._row(*asked)
                seconds[row] = seconds.get(row, 0) + own
        return sorted(seconds, key=seconds.__getitem__, reverse=True)[:_MOST_RULES]

    def _outranks(self, rival: Asked, asked: Asked) -> bool:
        theirs, own = self._rule(rival), self._rule(asked)
        return (
            rival != asked and not theirs.overlaps and theirs.channel == own.channel and theirs.priority >= own.priority
        )

    # What to do to them

    def _scaled(self, rule: Asked, columns: Iterable[str], factor: float) -> dict[Cell, float]:
        """Each goes to the nearest round number that is a step the right way."""
        moved = {}
        for cell in (Cell(rule, column) for column in columns):
            now = value_of(self._rules, cell)
            if steps := [step for step in ROUND[cell.column] if (step > now if factor > 1 else step < now)]:
                moved[cell] = min((abs(step - now * factor), step) for step in steps)[1]
        return moved

    def _longer(self, rule: Asked, column: str, seconds: float) -> dict[Cell, float]:
        cell = Cell(rule, column)
        return {cell: max(value_of(self._rules, cell), round_up(column, min(seconds, 86_400)))}

    def _cooled(self, rule: Asked, column: str, place: str = "") -> dict[Cell, float]:
        said = sum(
            n for (_, c, art, kind), n in self._tally.calls.items() if kind == "said" and self._row(c, art) == rule
        )
        spans = self._tally.seconds
        place = place or ("field" if is_within(rule.category, "Field") else "battle")
        apart = (spans[place] or sum(spans.values())) / max(said, self._tally.runs)
        return self._longer(rule, column, min(600, max(apart, value_of(self._rules, Cell(rule, column))) / self._keep))

    def _each_quieter(self, rules: list[Asked], wish: Wish) -> Iterator[Changes]:
        for rank, rule in enumerate(rules):
            yield self._scaled(rule, CHANCES, self._keep)
            if rank < 2:
                yield self._cooled(rule, "Category Cooldown", wish.place)
                yield self._scaled(rule, CHANCES, self._keep**2)
        for rule in rules:  # for when a lock or the lowest chance rules out those above
            yield from (self._scaled(rule, [column], self._keep) for column in CHANCES)
            yield from (self._cooled(rule, column, wish.place) for column in COOLDOWNS)

    def _more_often(self, rule: Asked) -> list[Changes]:
        likelier, sooner = self._scaled(rule, CHANCES, 1 / self._keep), self._scaled(rule, COOLDOWNS, self._keep)
        return [likelier, sooner, likelier | sooner, *({cell: value} for cell, value in (likelier | sooner).items())]

    def _above(self, rules: list[Asked], rivals: Iterable[Asked]) -> dict[Cell, float]:
        top = round_up("Priority", max((self._rule(rival).priority for rival in rivals), default=0) + 1)
        return {Cell(rule, "Priority"): max(top, self._rule(rule).priority) for rule in rules if self._priorities}

    def _louder(self, rules: list[Asked], lost: Counter[str]) -> Iterator[Changes]:
        """The cure for the commonest loss, then for the two commonest, and so on; then each by itself."""

        def each(values: dict[str, float]) -> dict[Cell, float]:
            return {Cell(rule, column): value for rule in rules for column, value in values.items()}

        rivals = [rival for rival in self._airtime("") if any(self._outranks(rival, rule) for rule in rules)]
        blocked = sum(lost[reason] for reason in ("priority", "gap", "busy", "expired", "cut"))
        waiting = {cell: max(wait, value_of(self._rules, cell)) for cell, wait in each({"Wait": _LONGEST_WAIT}).items()}
        cures = [
            (lost["chance"] + lost["no_rule"], each({"Chance": 1, "AI Chance": 1, SCALE: 0})),
            (blocked, waiting),
            (lost["speaker_cooldown"], each({"Speaker Cooldown": 0})),
            (lost["category_cooldown"], each({"Category Cooldown": 0})),
            (blocked / 2, self._above(rules, rivals[:3])),
        ]
        cures.sort(key=lambda cure: -cure[0])
        together: dict[Cell, float] = {}
        for _, cure in cures:
            yield (together := together | cure)
        yield from (cure for times, cure in cures if times)
        yield from in_turns(self._more_often(rule) for rule in rules)

    def _protect(self, wish: Wish) -> Iterator[Changes]:
        rivals: Counter[Asked] = Counter()
        for (victim, rival), times in sorted(self._tally.cut_by.items()):
            if wish.covers(wish.member, victim.category, victim.art or wish.art):
                rivals[self._row(*rival)] += times
        ranked, rules = [rival for rival, _ in rivals.most_common(4)], self._most(wish, "cut")
        yield from (self._above(rules, ranked[:count]) for count in (1, 4) if ranked)
        yield from self._each_quieter(ranked, wish)

    def _share_out(self, wish: Wish) -> Iterator[Changes]:
        """Chance is the leader's and AI Chance the others', which is what sets one member apart."""
        said = lines_by_member(self._project, self._tally)
        who = wish.member or (max if wish.at_most else min)(said, key=said.__getitem__, default="")
        own = self._most(Wish("", "share", True, 0, member=who), "said" if wish.at_most else "asked")
        factor = self._keep if wish.at_most else 1 / self._keep
        for column, other in (CHANCES, CHANCES[::-1]):
            yield {cell: value for rule in own[:4] for cell, value in self._scaled(rule, [column], factor).items()}
            yield from (self._scaled(rule, [column], factor) for rule in own[: 4 if column == "Chance" else 2])
            yield from (self._scaled(rule, [other], 1 / factor) for rule in own[:3])
            yield from (self._cooled(rule, "Speaker Cooldown") for rule in own[:2])

    def _space_out(self, wish: Wish) -> Iterator[Changes]:
        """Each enemy has a Speaker Cooldown of its own, so only a Category Cooldown spaces out their lines."""
        soon: Counter[Cell] = Counter()
        for row, gaps in sorted(waits(self._project, wish, self._tally).items()):
            rule = self._row(*self._tally.said_for[row])
            column = "Speaker Cooldown" if row[0] in self._project.party else "Category Cooldown"
            soon[Cell(rule, column)] += sum(not wish.is_met(gap) for gap in gaps)
        cells = [cell for cell, times in soon.most_common() if times]
        limit = wish.limit + wish.strict
        for among in (cells, *([cell] for cell in cells[:_MOST_RULES])):
            yield {c: v for cell in among for c, v in self._longer(*cell, limit).items()}
            yield {c: v for cell in among for c, v in self._longer(cell.rule, "Category Cooldown", limit).items()}
        for cell in cells:  # a reply skips cooldowns, so it is the line before it that must be rarer
            for line in self._project.lines:
                if line.reply and rule_key(*self._row(line.reply, "")) == rule_key(*cell.rule):
                    yield self._longer(self._row(line.category, line.art), "Category Cooldown", limit)


_COOLING = ("speaker_cooldown", "category_cooldown")
