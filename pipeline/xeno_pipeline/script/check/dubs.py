"""Dubs that change the pacing, and takes of several languages in one bag."""

from collections.abc import Iterator

from xeno_pipeline.script.check.finding import Finding
from xeno_pipeline.takes.bake.mixed import mixed_bags
from xeno_voice import Project

_LEAST, _SHARE, _MOST = 0.5, 0.5, 2.0  # a dub may run over by this share of the original, within these seconds


def check_lengths(locale: Project) -> Iterator[Finding]:
    for line in locale.lines:
        if line.original and line.playable and (originals := line.original.playable):
            dub, usual = max(line.playable, key=lambda take: take.duration), max(take.duration for take in originals)
            if dub.duration - usual > min(max(_LEAST, _SHARE * usual), _MOST):
                message = (
                    f"{dub.path.name} lasts {dub.duration:.1f} s to the original's {usual:.1f} s; "
                    f"xeno-voice pace --voice {locale.language} shows what that does"
                )
                yield Finding.at(locale, line, "long_dub", message, dub.name)


def check_mixed_languages(project: Project) -> Iterator[Finding]:
    """One finding a character."""
    for who in project.cast.values():
        if bag := next(
            mixed_bags(who, (who.takes.place_of(take) for line in who.lines for take in line.playable)), None
        ):
            folders = " and ".join(f"{folder or who.folder.name}/" for folder in sorted(bag))
            message = (
                f"takes in {folders} share one bag, so the language changes from line to line; "
                f"put each other language's in locales/LANG/lines/{who.name}/"
            )
            yield Finding.at(project, bag[max(bag)], "mixed_languages", message)
