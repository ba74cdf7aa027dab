"""What the page may ask for. Files are found by name in the project, never by a path that the page gives."""

import io
import secrets
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from flask import Response, abort, request, send_file

from xeno_cli.studio import editing, libraries, pacing, rules, sources, takes, tuning
from xeno_cli.studio.catalogue import Catalogue, in_locale
from xeno_cli.studio.fight import render_fight
from xeno_cli.studio.follow import Follower
from xeno_combat.project_fights import library_of
from xeno_combat.simulation import Simulation
from xeno_pipeline.pace.wishes import read_wishes
from xeno_pipeline.script.check.run import check
from xeno_pipeline.takes.bake import revising
from xeno_pipeline.takes.review import curate
from xeno_pipeline.takes.review.doubt import FAULT_DOUBT
from xeno_voice import Project, VoiceError, load_project
from xeno_voice.feed.reader import Moment
from xeno_voice.files.locking import turn_at
from xeno_voice.present.rigs import load_rig, rig_names
from xeno_voice.project.loading import Languages, child
from xeno_voice.project.rig import Rig
from xeno_voice.project.takes import Take

Json = dict[str, Any]
MAX_UPLOAD = 256 * 2**20
_KEPT_WAVS = 3


def _seed() -> int:
    try:
        return int(request.args.get("seed", "1"))
    except ValueError:
        raise VoiceError("Seed must be a whole number") from None


def _languages() -> Languages:
    return Languages().then(request.args.get("voice"), request.args.get("text"))


class Studio:
    """The project is read afresh whenever a view is loaded, so that it shows what is on disk."""

    def __init__(self, project: Project, scratch: Path, follower: Follower) -> None:
        self._root, self._read_only, self._scratch = project.root.absolute(), project.read_only, scratch
        self._follower, self._catalogue = follower, Catalogue(project, "")
        self._added: dict[str, tuple[str, curate.Addition]] = {}  # each with its locale
        self._wavs: list[Path] = []
        self._writing = threading.Lock()
        self._meter, self._tunings = pacing.Meter(), dict[str, tuning.Tuning]()

    def close(self) -> None:
        for search in list(self._tunings.values()):
            search.cancel.set()

    def _load(self) -> Project:
        return replace(load_project(self._root), read_only=self._read_only)

    def _current(self, *, afresh: bool = False) -> Catalogue:
        if (revision := self._follower.revision) != self._catalogue.revision or afresh:
            self._catalogue = Catalogue(self._load(), revision)
        return self._catalogue

    def _item(self) -> takes.Item:
        return self._current().item(request.args["id"])

    def _own_take(self, item: takes.Item) -> Take:
        if not all(self._is_own(path) for path in (item.take and item.take.path, item.source) if path):
            abort(404, "that file is outside the project")
        return item.take or abort(404, "the row has no take")

    def _rig(self) -> Rig:
        return load_rig(self._catalogue.project, request.args.get("rig", "vrm"))

    def _opened(self, item: takes.Item) -> Json:
        self._own_take(item)
        return editing.opened(in_locale(self._catalogue.project, item.locale), item, self._rig())

    def _revise(self, change: Callable[[Project, Path, str], revising.Opened]) -> Json:
        """`change` is given the take, and the version of it that the page has."""
        item = self._item()
        with self._changing(item.locale) as project:
            path = change(project, self._own_take(item).path, request.args["version"]).take
        return self._opened(replace(item, take=Take(self._root, path.relative_to(self._root).as_posix())))

    @contextmanager
    def _changing(self, locale: str) -> Iterator[Project]:
        """The project as it is on disk, for one change at a time."""
        with self._writing, turn_at(self._root):
            try:
                yield in_locale(self._load(), locale)
            finally:
                self._follower.note_change()

    def _sources(self, project: Project) -> dict[str, str]:
        """Scenarios, and the feeds in the project's folder and its feeds/, by the names that the page knows."""
        feeds = [path for pattern in ("*.jsonl", "feeds/*.jsonl") for path in sorted(self._root.glob(pattern))]
        own = {path.relative_to(self._root).as_posix(): str(path) for path in feeds if self._is_own(path)}
        return {name: name for name in library_of(project).scenarios} | own

    def _source(self, project: Project, name: str) -> str:
        return self._sources(project).get(name) or abort(404, "there is no such scenario or feed")

    def _is_own(self, path: Path) -> bool:
        """A link may lead out of the project."""
        homes = [self._root, *self._catalogue.project.locales.values()]
        homes += [child(home, name) for home in homes for name in ("lines", "recordings")]
        return any(path.resolve().is_relative_to(home.resolve()) for home in homes)

    def _tuning(self) -> tuning.Tuning:
        """By the name that the page gave it. A cancel may arrive before the search that it is for."""
        return self._tunings.setdefault(request.args["id"], tuning.Tuning())

    # Each of these is a route.

    def get_revision(self) -> Json:
        return {"revision": self._follower.revision}

    def get_project(self) -> Json:
        revision, project = self._follower.revision, self._load()
        return {
            "revision": revision,
            "max_upload": MAX_UPLOAD,
            "name": self._root.resolve().name,
            "read_only": project.read_only,
            "language": project.language,
            "locales": list(project.locales),
            "rigs": rig_names(project),
            "sources": list(self._sources(project)),
        }

    def get_takes(self) -> Json:
        """Those of the voice's language, each `shown` with the subtitle of the text's."""
        catalogue, (voice, text) = self._current(afresh=True), _languages()
        shown = takes.subtitles(catalogue.project, text or catalogue.project.language)
        lines = catalogue.lines_in(voice or "").items()
        return {"takes": [takes.summary(item) | {"shown": shown.get(key)} for key, own in lines for item in own]}

    def get_line(self) -> Json:
        """One row's takes in every language. It is asked for by name, since its takes come and go while the page waits.

        A locale that cannot be read does not hide the others.
        """
        line, catalogue, languages = (request.args["character"], request.args["line"]), self._current(), list[Json]()
        for locale in ("", *catalogue.project.locales):
            entry: Json = {"language": locale or catalogue.project.language}
            try:
                entry["takes"] = list(map(takes.summary, catalogue.lines_in(locale).get(line, [])))
            except VoiceError as error:
                entry |= {"takes": [], "error": str(error)}
            languages.append(entry)
        return {"languages": languages}

    def get_faults(self) -> Json:
        """Slower than the list, which is why the page asks for it afterwards."""
        project, faults = self._load(), list[Json]()
        cast = in_locale(project, _languages().voice).cast.values()
        tables = {who.table.relative_to(self._root).as_posix(): who.name for who in cast}
        rows = {(who.name, line.row): line.name for who in cast for line in who.lines if line.row}
        # A locale may have a take, and no row for it.
        owners = {take.name: line.name for who in cast for line in who.lines for take in line.takes}
        for found in check(project, list(library_of(project).arts)):
            if found.is_fault and (name := tables.get(found.file)):
                line = rows.get((name, found.row or 0)) or owners.get(found.take or "")
                where = {"character": name, "line": line, "take": found.take}
                faults.append(where | {"kind": found.kind, "message": found.message, "doubt": FAULT_DOUBT})
        return {"faults": faults}

    def get_take(self) -> Json:
        return self._opened(self._item())

    def get_audio(self) -> Response:
        take = self._own_take(item := self._item())
        if not take.duration:
            abort(404)
        source = item.source if "recording" in request.args else None
        data = takes.recording_as_wav(source, take) if source else takes.as_wav(take)
        return send_file(io.BytesIO(data), "audio/wav")

    def post_motion(self) -> Json:
        self._own_take(item := self._item())
        trial = msgspec.json.decode(request.get_data(), type=editing.Trial)
        return editing.tried(in_locale(self._catalogue.project, item.locale), item, self._rig(), trial)

    def post_save(self) -> Json:
        draft = msgspec.json.decode(request.get_data(), type=editing.Draft)
        return self._revise(partial(editing.save, draft=draft))

    def post_retype(self) -> Json:
        words = msgspec.json.decode(request.get_data(), type=str)
        return self._revise(partial(revising.retype, words=words))

    def post_revert(self) -> Json:
        return self._revise(revising.revert)

    def post_review(self) -> Json:
        item, reviewed = self._item(), request.args["reviewed"] == "true"
        with self._changing(item.locale) as project:
            revising.mark_reviewed(project, self._own_take(item).path, reviewed=reviewed)
        return {"reviewed": reviewed}

    def get_rigs(self) -> Json:
        """The controls of each one that can be read."""
        project, rigs = self._current().project, {}
        for name in rig_names(project):
            with suppress(VoiceError):
                rigs[name] = load_rig(project, name).controls
        return {"rigs": rigs}

    def get_viewer(self) -> Json:
        return {"installed": libraries.folder().is_dir()}

    def post_viewer(self) -> Json:
        libraries.install()
        return self.get_viewer()

    def post_reject(self) -> Json:
        item, rejected = self._item(), request.args["rejected"] == "true"
        with self._changing(item.locale) as project:
            curate.reject(project, item.take or abort(404), rejected=rejected)
        return {"rejected": rejected}

    def post_recording(self) -> Json:
        """For a row by its name, wherever it now is in the table."""
        asked, data, ticket = request.args, request.get_data(), secrets.token_hex(8)
        with self._changing(locale := asked["locale"]) as project:
            added = curate.add_recording(project, asked["character"], asked["line"], asked["name"], data, asked["on"])
        self._added[ticket] = locale, added
        return {"take": added.take.relative_to(self._root).as_posix(), "undo": ticket}

    def post_take_back(self) -> Json:
        ticket = request.args["undo"]
        locale, added = self._added.get(ticket) or abort(404, "only what was added since the studio started is undone")
        with self._changing(locale) as project:
            curate.take_back(project, added)
        del self._added[ticket]
        return {}

    def post_fight(self) -> Json:
        """Of a named source; or, with `opened`, of the feed in the request's body."""
        project, seed, name, skipped = self._load(), _seed(), request.args["source"], sources.Skipped()
        fight: Simulation | Iterable[Moment]
        if "opened" in request.args:
            fight = sources.uploaded(name, request.get_data(), skipped)
        else:
            fight = sources.named(self._source(project, name), library_of(project), seed, skipped)
        wav = self._scratch / f"{secrets.token_hex(8)}.wav"
        self._wavs.append(wav)
        while len(self._wavs) > _KEPT_WAVS:
            self._wavs.pop(0).unlink(missing_ok=True)
        return render_fight(project, fight, seed, wav, _languages()) | {
            "sound": wav.name,
            "skipped": skipped.as_dict(),
        }

    def get_sound(self) -> Response:
        return send_file(next((wav for wav in self._wavs if wav.name == request.args["name"]), None) or abort(404))

    def get_rules(self) -> Json:
        return rules.RulesEditor(self._load()).view([])

    def post_rules(self) -> Json:
        asked = msgspec.json.decode(request.get_data(), type=rules.Edited)
        with self._writing:
            rules.RulesEditor(self._load()).expect(asked.version).save(asked.edits)
        return self.get_rules()

    def post_pace(self) -> Json:
        asked = msgspec.json.decode(request.get_data(), type=pacing.MeasureRequest)
        revision, project = (self._follower.revision, pacing.stamp(self._root)), self._load()
        return self._meter.measure(project, revision, self._source(project, asked.source), asked, _languages())

    def get_wishes(self) -> Json:
        return {"wishes": [wish.text for wish in read_wishes(self._load()).wishes]}

    def post_tune(self) -> Json:
        asked, project = msgspec.json.decode(request.get_data(), type=tuning.TuneRequest), self._load()
        self._meter.fight(project, source := self._source(project, asked.source), 1)  # refuses an empty feed
        return self._tuning().run(project, source, asked, _languages())

    def get_tuning(self) -> Json:
        return dict(zip(("stage", "done", "total"), self._tuning().progress, strict=True))

    def post_cancel(self) -> Json:
        self._tuning().cancel.set()
        return {}
