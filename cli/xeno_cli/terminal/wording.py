"""A record in words. It takes the JSON form, which is also what a running narrator sends."""

from collections.abc import Mapping
from typing import Any


def describe_record(record: Mapping[str, Any]) -> str:
    speaker, category = record.get("speaker"), record.get("category")
    if record["event"] == "ended":
        return f"{speaker}'s {category} {'was cut' if record['cut'] else 'ended'}"
    who = f"{speaker} to {record['addressee']}" if record["addressee"] else speaker
    what = f"{category} {record['art']}" if record["art"] else category
    if record["event"] == "dropped":
        return f"{who} did not say {what}: {record['reason']} ({record['detail']})"
    return f"{who}: {record['subtitle'] or '(' + record['line'] + ')'}  [{what}]"


def transcript_line(record: Mapping[str, Any], *, verbose: bool) -> str | None:
    if record["event"] == "spoke":
        return f"{record['t']:8.2f}  {describe_record(record)}"
    if verbose and (record["event"] == "dropped" or record.get("cut")):
        return f"{record['t']:8.2f}    - {describe_record(record)}"
    return None
