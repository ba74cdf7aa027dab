"""Names of characters, rows and takes that cannot be files or folders on every system."""

from collections.abc import Iterator

from xeno_pipeline.script.check.finding import Finding
from xeno_pipeline.takes.names import file_places, why_unsafe
from xeno_voice import Project


def check_file_names(project: Project) -> Iterator[Finding]:
    """The Name of a row that lists its Takes is no file's name, and so may be anything."""
    for who in project.cast.values():
        if not project.original and (cause := why_unsafe(who.name, is_folder=True)):
            table = who.table.relative_to(project.root).as_posix()
            yield Finding("bad_name", f"{cause}; rename the table and its folder", table, about=(who.name,))
        for line in who.lines:
            if not line.listed and (cause := why_unsafe(line.name)):
                if not line.original:
                    yield Finding.at(project, line, "bad_name", f"{cause}; rename the row, or name its files in Takes")
                continue
            places = [*map(who.takes.place_of, line.takes), *(file_places(who, line, 0) if not line.original else ())]
            for place in dict.fromkeys(filter(None, places)):
                *folders, stem = place.split("/")
                causes = [*(why_unsafe(folder, is_folder=True) for folder in folders), why_unsafe(stem)]
                if cause := next(filter(None, causes), ""):
                    yield Finding.at(project, line, "bad_name", f"{cause}; rename the take {place}")
