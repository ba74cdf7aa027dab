"""Whose words a cell keeps when a file and the table differ: a three-way merge, on marks of the words."""

from enum import Enum, auto

from xeno_pipeline.script.originals import Step, mark_of


class Changed(Enum):
    IN_FILE = auto()
    IN_TABLE = auto()
    IN_BOTH = auto()


def who_changed(held: str, offered: Step, history: list[Step]) -> Changed:
    """`held` is the cell's text. Where the file does not say what it was sent with, the cell's history stands in."""
    sent, in_table = offered.sent, mark_of(held)
    if not held and not history:  # it has never had words, so there are none to lose
        return Changed.IN_FILE
    earlier = {mark for step in history for mark in step}
    if offered.text == sent or offered in history or (not sent and offered.text in earlier):
        return Changed.IN_TABLE
    if sent == in_table:
        return Changed.IN_FILE
    if not history:
        return Changed.IN_BOTH if sent else Changed.IN_FILE
    is_as_imported = history[-1].text == in_table and sent in ("", history[-1].sent)
    return Changed.IN_FILE if is_as_imported else Changed.IN_BOTH
