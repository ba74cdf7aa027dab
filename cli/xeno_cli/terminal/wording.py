"""A record in words. It takes the JSON form, which is also what a running narrator sends."""

from collections.abc import Mapping
from typing import Any

from xeno_voice.plain_text import isolated


def describe_record(record: Mapping[str, Any]) -> str:
    speaker, category = record.get("speaker"), record.get("category")
    if record["event"] == "ended":
        return f"{speaker}'s {category} {'was cut' if record['cut'] else 'ended'}"
    if record["event"] == "waiting":
        return f"{speaker} is waiting for a turn to say {category}"
    if (table := record.get("table", speaker)) != speaker:
        speaker = f"{speaker} ({table})"
    who = f"{speaker} to {record['addressee']}" if record["addressee"] else speaker
    what = f"{category} {record['art']}" if record["art"] else category
    if record["event"] == "dropped":
        again = " again" if record.get("again") else ""
        return f"{who} did not say {what}{again}: {record['reason']} ({record['detail']})"
    said = f"{isolated(who)}: {isolated(record['subtitle'] or '(' + record['line'] + ')')}"
    return f"{said}  [{isolated(what)}]" if what else said


def lateness(record: Mapping[str, Any]) -> list[str]:
    """How long a line waited, if it did."""
    again = ", and said again after it was cut" if record.get("again") else ""
    return [f"{record['late']:.2f} s late{again}"] if record.get("late") else []


def passed_over(record: Mapping[str, Any]) -> list[str]:
    """Why other rows were not said instead, if any was held back."""
    return [f"passed over: {'; '.join(record['passed_over'])}"] if record.get("passed_over") else []


def casting(record: Mapping[str, Any]) -> list[str]:
    """Which row of the triggers asked for the line, who could have spoken, and why this one did."""
    if "trigger" not in record:
        return []
    row = f"trigger in row {record['trigger']}"
    if "candidates" not in record:
        return [row]
    return [f"{row}; could have spoken: {', '.join(record['candidates'])}; {record['choice']}"]


def transcript_lines(record: Mapping[str, Any], *, verbose: bool) -> list[str]:
    if record["event"] == "spoke":
        notes = (
            [f"{'':12}- {note}" for note in (*casting(record), *lateness(record), *passed_over(record))]
            if verbose
            else []
        )
        return [f"{record['t']:8.2f}  {describe_record(record)}", *notes]
    if verbose and (record["event"] == "dropped" or record.get("cut")):
        return [f"{record['t']:8.2f}    - {'; '.join([describe_record(record), *casting(record)])}"]
    return []
