"""The placeholders and markup in a line, and how a translation's differ from its original's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_PRINTF = r"%(?:(?P<place>\d+)\$|\((?P<key>\w+)\))?[-+0#]?\d*(?:\.\d+)?(?:hh?|ll?|z)?(?P<type>[sdiufgxc@])"
_CLEARLY_PRINTF = re.compile(rf"(?<![\d%]){_PRINTF}(?![a-z])(?<!%@)|(?<!\S)%@(?![#$%&*@])", re.IGNORECASE)
_OTHERS = r"""
    %%
    | \{\s*(?P<chooser>\w+)\s*,\s*(?P<choice>plural|selectordinal|select)\s*,(?:\s*offset:\s*\d+)?  # ICU's
    | (?P<markup> </?[a-z][^<>]*> | </>                                 # rich text
        | \[/\w*\] | \[\w+=[^\]]*\] | \[(?P<code>\w+)\](?=.*\[/(?P=code)\])  # BBCode, but not [sighs]
        | \{(?:/\w*|\w+=[^{}]*|\#\w+)\} | \{(?P<style>\w+)\}(?=.*\{/(?P=style)\}) )  # Ren'Py's
    | \{\s*(?P<name>[\w.$-]*)\s*(?:[,:!][^{}]*)?\}                      # {name}, {0:N2}, {} and {n, number}
    | (?<!\d)%(?P<qt>\d)(?![0-9a-z_]|[.,]\d)
    | [{}\#]
"""
_FLAGS = re.VERBOSE | re.IGNORECASE | re.DOTALL
_MARK, _MARK_IN_FORMAT = re.compile(_OTHERS, _FLAGS), re.compile(f"{_PRINTF} | {_OTHERS}", _FLAGS)
_BRANCH = re.compile(r"\s*([^\s{}]+)\s*\{")
_END = re.compile(r"\s*\}")
_PLURAL_FORM = re.compile(r"zero|one|two|few|many|other|=\d+")
_DEEPEST = 20


@dataclass(frozen=True)
class Mark:
    """Two are equal if the game fills them alike, as it does the first `%d` and `%1$d`."""

    kind: str
    key: str
    text: str = field(compare=False)


class Message:
    """In a format string, `%s` is a placeholder whatever follows it. Elsewhere, `50 %ig` is words."""

    def __init__(self, text: str, *, is_format: bool) -> None:
        self.marks: list[Mark] = []
        self.shown: set[str] = set()  # the names whose values are printed, and not only chosen by
        self.cases: dict[str, set[str]] = {}  # of each select
        self.faults: list[str] = []
        self._text, self._pattern = text, _MARK_IN_FORMAT if is_format else _MARK
        self._unnumbered = {"printf": 0, "name": -1}  # the place of the last of each
        self._numbered: set[str] = set()
        self._read(0, "", 0)
        if "printf" in self._numbered and self._unnumbered["printf"]:
            self.faults.append("numbers some of its % placeholders and not others")

    def _read(self, at: int, counted: str, depth: int) -> int:
        """To the end of the text, or of the branch that `at` is in. `counted` is what a # there stands for."""
        braces = 0
        while found := self._pattern.search(self._text, at):
            at = found.end()
            if found["chooser"] and depth < _DEEPEST:
                at = self._read_choice(found, counted, depth + 1)
            elif found[0] == "#":
                self.shown.add(counted)
            elif found[0] in ("{", "}"):
                braces += 1 if found[0] == "{" else -1
                if depth and braces < 0:
                    return at
            elif mark := self._mark(found):
                self.marks.append(mark)
        return len(self._text)

    def _read_choice(self, opening: re.Match[str], counted: str, depth: int) -> int:
        name, is_select, at = opening["chooser"], opening["choice"].lower() == "select", opening.end()
        self.marks.append(Mark("name", name, f"{{{name}}}"))
        cases, before = [], self._unnumbered
        while branch := _BRANCH.match(self._text, at):
            cases.append(branch[1])
            self._unnumbered = dict(before)  # only one branch is shown
            at = self._read(branch.end(), counted if is_select else name, depth)
        if is_select:
            self.cases.setdefault(name, set()).update(cases)
        elif unknown := [case for case in cases if not _PLURAL_FORM.fullmatch(case)]:
            self.faults.append(f"has '{unknown[0]}' in {{{name}}}, where zero, one, two, few, many or other belongs")
        if not (end := _END.match(self._text, at)):
            self.faults.append(f"does not close {{{name}}}")
        elif "other" not in cases:
            self.faults.append(f"has no 'other' in {{{name}}}")
        return end.end() if end else at

    def _mark(self, found: re.Match[str]) -> Mark | None:
        if found["markup"]:
            return Mark("markup", found[0], found[0])
        if found["qt"]:
            return Mark("qt", found["qt"], found[0])
        if found["name"] is not None:
            self.shown.add(name := self._place("name", found["name"]))
            return Mark("name", name, found[0])
        if kind := found.groupdict().get("type"):
            place = found["key"] or self._place("printf", found["place"])
            return Mark("printf", f"{place} {'d' if kind in 'iu' else kind}", found[0])
        return None

    def _place(self, kind: str, given: str | None) -> str:
        if given:
            self._numbered.add(kind)
            return given
        self._unnumbered[kind] += 1
        return str(self._unnumbered[kind])


def marks_in(text: str) -> list[str]:
    """As they are written."""
    return [mark.text for mark in Message(text, is_format=_is_format(text)).marks]


def _is_format(text: str) -> bool:
    return bool(_CLEARLY_PRINTF.search(text))


def differences(original: str, translation: str) -> Iterator[str]:
    """Each goes on from "the translation". It may add markup, such as a ruby, and may repeat a placeholder."""
    is_format = _is_format(original) or _is_format(translation)
    theirs, ours = Message(original, is_format=is_format), Message(translation, is_format=is_format)
    percents = {Mark("qt", digit, "") for digit in re.findall(r"(\d)\s*%", original)}  # 5% is %5 in Turkish
    lost = [mark for mark in dict.fromkeys(theirs.marks) if mark not in ours.marks]
    added = [mark for mark in dict.fromkeys(ours.marks) if mark not in {*theirs.marks, *percents}]
    added = [mark for mark in added if mark.kind != "markup"]
    if (moved := _printf_types(lost)) and moved == _printf_types(added):
        yield "has its % placeholders in another order; to move them, number them as the original has them: %2$s, %1$d"
        lost, added = ([mark for mark in marks if mark.kind != "printf"] for marks in (lost, added))
    if lost:
        yield f"lacks {' and '.join(mark.text for mark in lost)}"
    if added:
        yield f"has {' and '.join(mark.text for mark in added)}, which the original has not"
    for name in sorted(theirs.shown - ours.shown):
        if Mark("name", name, "") in ours.marks:
            yield f"never shows the value of {{{name}}}"
    for name, cases in ours.cases.items():
        if name in theirs.cases and theirs.cases[name] - cases and (renamed := sorted(cases - theirs.cases[name])):
            yield f"has '{renamed[0]}' in {{{name}}}, whose cases are {', '.join(sorted(theirs.cases[name]))}"
    yield from (fault for fault in ours.faults if fault not in theirs.faults)


def _printf_types(marks: list[Mark]) -> list[str]:
    return sorted(mark.key[-1] for mark in marks if mark.kind == "printf" and mark.key[0].isdigit())
