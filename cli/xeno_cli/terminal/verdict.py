"""A running narrator's answer to a request for a line."""

from xeno_cli import terminal
from xeno_cli.terminal.wording import describe_record, passed_over
from xeno_voice.live.remote import Json


def print_verdict(verdict: Json) -> bool:
    """Returns whether the line started."""
    said = bool(verdict["event"] == "spoke")
    (terminal.say if said else terminal.warn)(describe_record(verdict))
    for hint in (*passed_over(verdict), *verdict.get("hints", ())):
        terminal.warn(hint)
    return said
