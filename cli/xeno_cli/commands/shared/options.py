"""Options that several commands share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])
INTERRUPTED = 130  # the exit status after Ctrl-C
FILE = click.Path(path_type=Path, dir_okay=False, allow_dash=True)

out = click.option("--out", type=FILE, metavar="X.wav", help="Write a stereo WAV instead of playing.")
mute = click.option("--mute", is_flag=True, help="Decide and print, with no sound.")
log = click.option("--log", type=FILE, metavar="X.jsonl", help="Write every decision as JSON Lines (- for stdout).")
subtitles = click.option("--subtitles", type=FILE, metavar="X.srt|X.vtt", help="Write subtitles, timed as the WAV is.")
seed = click.option("--seed", type=int, metavar="N", help="The same seed gives the same result.")
verbose = click.option("-v", "--verbose", is_flag=True, help="Also say why each other request was not said.")
jobs = click.option("-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Processes. Default: one a core.")
lip_model = click.option("--model", "lip_model", metavar="small|large", help="The lip model. Default: small.")
whisper_folder = click.option(
    "--whisper", "whisper_folder", metavar="FOLDER", help="whisper-tiny, for the large model. Default: from the hub."
)
device = click.option("--device", metavar="NAME", help="Part of a name, or a number, from xeno-voice devices.")
connect = click.option("--connect", metavar="ADDRESS", help="Ask the narrator that is running at this address.")
vmc = click.option(
    "--vmc", multiple=True, metavar="[MEMBER@]HOST:PORT", help="Send a face over VMC; by default the leader's."
)
vrm1 = click.option(
    "--vrm1", is_flag=True, help="Name the VMC shapes as VRM 1.0 does (aa, happy), not as 0.x (A, Joy)."
)
rig = click.option("--rig", metavar="NAME", help="The face that VMC drives: vrm, oculus, arkit, or one in rigs/.")
facts = click.option(
    "--fact", "facts", multiple=True, metavar="NAME=VALUE", help="Set a fact, such as zone=swamp. May be repeated."
)
wanted = click.option(
    "--want", "wanted", multiple=True, metavar="WISH", help="Add a wish to those of rules/wishes.csv. May be repeated."
)
only = click.option(
    "--only",
    multiple=True,
    is_flag=False,
    flag_value="",
    metavar="[WISH]",
    help="Set rules/wishes.csv aside, for this wish or for those of --want.",
)
realtime = click.option("--realtime", is_flag=True, help="Keep to the feed's pace even with --out or --mute.")
plain = click.option("--plain", is_flag=True, help="Print lines only, even on a terminal.")


def _completing(names: Callable[[Any, click.Context], Iterable[str]]) -> Callable[..., list[str]]:
    """Tab completion from the project, which stays quiet if that cannot be read."""

    def complete(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
        from xeno_voice import VoiceError, load_project

        try:
            found = names(load_project(context.find_root().params["project"]), context)
        except VoiceError:
            return []
        return sorted(
            {name for name in found if name and name.lower().startswith(typed.lower()) and name.isprintable()}
        )

    return complete


def _own_lines(project: Any, context: click.Context) -> Any:
    return project.select([context.params["member"]])[0].lines


members = _completing(lambda project, context: project.names)
categories = _completing(lambda project, context: [line.category for line in _own_lines(project, context)])
rows = _completing(lambda project, context: [line.name for line in _own_lines(project, context)])
arts = _completing(lambda project, context: [line.art for line in _own_lines(project, context)])
languages = _completing(lambda project, context: project.languages)
voice = click.option(
    "--voice", metavar="LANG", shell_complete=languages, help="The language that is heard. Default: the project's own."
)
text = click.option(
    "--text", metavar="LANG", shell_complete=languages, help="The language of the subtitles. Default: that of --voice."
)


def narration(command: F) -> F:
    """The options of every command that narrates a whole feed."""
    outputs = (out, mute, log, subtitles)
    for option in reversed((voice, text, facts, *outputs, seed, verbose, device, vmc, vrm1, rig, realtime, plain)):
        command = option(command)
    return command


as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, for a script.")
