"""The pace report as text. With two sets of figures, each cell is before -> after."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from xeno_voice.plain_text import columns, count

Json = dict[str, Any]
_SHOWN, _UNREACHED = 8, 20


def pace_text(reports: Sequence[Json], names: Sequence[str]) -> Iterator[str]:
    def cell(pick: Callable[[Json], Any], form: str = "") -> str:
        return _change("-" if value is None else format(value, form) for value in map(pick, reports))

    def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> Iterator[str]:
        yield from ["", *columns(header, rows)] if rows else ()

    first, last = reports[0], reports[-1]
    minutes = f"{first['seconds'] / 60:,.1f} minutes ({first['battle_seconds'] / 60:,.1f} in battle)"
    yield f"{count(first['runs'], 'run')}, {minutes}, under {' -> '.join(names)}"
    overall = [("Someone is talking", cell(lambda r: r["talking"]["all"], ".0%"))]
    if first["battle_seconds"]:
        overall.append(("  in battle", cell(lambda r: r["talking"]["battle"], ".0%")))
        overall.append(("  in the field", cell(lambda r: r["talking"]["field"], ".0%")))
    overall.append(("Lines a minute", cell(lambda r: r["lines_per_minute"], ".1f")))
    if any(report["art_calls"]["asked"] for report in reports):
        overall.append(("Art calls heard whole, on time", cell(lambda r: r["art_calls"]["heard"], ".0%")))
        overall.append(("Art calls that come late", cell(lambda r: r["art_calls"]["late"], ".0%")))
    for channel in sorted({name for report in reports for name in report["other_channels"]}):
        overall.append((f"Talk in the {channel} channel", cell(partial(_share_of, channel), ".0%")))
    yield from table(("Overall", ""), overall)

    def character_row(name: str) -> tuple[str, ...]:
        most = Counter(last["characters"][name]["categories"]).most_common(3)
        rate = cell(lambda r: r["characters"][name]["per_minute"], ".2f")
        return name, rate, ", ".join(f"{category} {rate:.2f}" for category, rate in most)

    yield from table(("Character", "A minute", "Most of all"), list(map(character_row, first["characters"])))

    def category_row(name: str) -> tuple[str, ...]:
        def figure(key: str, form: str = "") -> str:
            return cell(lambda r: r["categories"].get(name, {}).get(key, 0), form)

        def dropped(reason: str) -> str:
            return f"{reason} {cell(lambda r: r['categories'].get(name, {}).get('dropped', {}).get(reason, 0))}"

        reasons = sum((Counter(r["categories"].get(name, {}).get("dropped", {})) for r in reports), Counter[str]())
        why = ", ".join(dropped(reason) for reason, _ in reasons.most_common())
        counts = map(figure, ("asked", "said", "cut", "late"))
        return name, figure("per_minute", ".2f"), *counts, f"{figure('latest', '.2f')} s", why

    asked = sorted({name for report in reports for name in report["categories"]})
    header = ("Category", "A minute", "Asked", "Said", "Cut", "Late", "Latest", "Dropped")
    yield from table(header, list(map(category_row, asked)))

    repeats = [
        (
            f"{r['character']}: {r['subtitle'] or r['line']}",
            r["category"],
            _seconds(r["soonest"]),
            _seconds(r["median"]),
            _seconds(r["every"]),
        )
        for r in last["repeats"]
        if r["wears_out"]
    ]
    yield from table(("Heard again soonest", "Category", "Soonest", "Median", "Over all runs, every"), repeats[:_SHOWN])
    silent: dict[str, list[str]] = {}
    for line in last["never_played"]:
        silent.setdefault(line["character"], []).append(line["line"])
    rows = [(who, len(own), ", ".join(own[:4]) + (", ..." if len(own) > 4 else "")) for who, own in silent.items()]
    yield from table(("Never played", "Lines", "(--json lists them all)"), rows)
    unreached = [(f"{r['character']}: {r['line']}", r["condition"], r["why"]) for r in last["never_reached"]]
    yield from table(("Never reached", "Condition", "Why"), unreached[:_UNREACHED])
    if len(unreached) > _UNREACHED:
        yield f"and {len(unreached) - _UNREACHED:,} more (--json lists them all)"

    for report, name in zip(reports, names, strict=True):
        yield ""
        title = f"Findings under {name}:" if len(reports) > 1 else "Findings:"
        yield title if report["findings"] else f"{title} nothing to change."
        yield from (f"- {finding['text']}" for finding in report["findings"])

    def wish_row(verdicts: Sequence[Json]) -> tuple[str, ...]:
        met = ("met" if verdict["met"] else "NOT MET" for verdict in verdicts)
        return verdicts[0]["wish"], _change(verdict["shown"] for verdict in verdicts), _change(met)

    wishes = zip(*(report.get("wishes", ()) for report in reports), strict=True)
    yield from table(("Wish", "Figure", ""), list(map(wish_row, wishes)))


def _change(figures: Iterable[str]) -> str:
    """Before -> after, or one figure if they are the same."""
    return " -> ".join(dict.fromkeys(figures))


def _share_of(channel: str, report: Json) -> Any:
    return report["other_channels"].get(channel, 0)


def _seconds(value: float | None) -> str:
    return "-" if value is None else f"{value:,.0f} s"
