"""What the page may ask for. Files are found by name in the project, never by a path that the page gives."""

import io
import secrets
import threading
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
from flask import Response, abort, request, send_file

from xeno_cli.studio import rules, takes
from xeno_cli.studio.fight import render_fight
from xeno_combat.project_fights import library_of
from xeno_combat.simulation import Simulation
from xeno_pipeline import curate
from xeno_pipeline.check.run import check
from xeno_pipeline.pace import runs as pace_runs
from xeno_pipeline.pace.figures import figures
from xeno_pipeline.pace.tally import Playthrough, Tally, play
from xeno_pipeline.review.doubt import FAULT_DOUBT
from xeno_voice import InputError, Project, VoiceError, load_project
from xeno_voice.feed.reader import FeedReader, Moment, moments
from xeno_voice.project.loading import Languages, child

Json = dict[str, Any]
_ByLine = dict[tuple[str, str], list[takes.Item]]
_KEPT_WAVS = 3


class _Pacing(msgspec.Struct):
    version: str
    edits: rules.Edits = []
    source: str = ""
    runs: int = 1
    playthrough: bool = False


def _languages() -> Languages:
    return Languages().then(request.args.get("voice"), request.args.get("text"))


def _in_locale(project: Project, locale: str | None) -> Project:
    """No locale is what lines/ itself holds."""
    if locale and locale not in project.locales:
        abort(404, "that locale is no longer there; reload the page")
    return project.in_locale(locale) if locale else project


class Studio:
    """The project is read afresh whenever a view is loaded, so that it shows what is on disk."""

    def __init__(self, project: Project, scratch: Path) -> None:
        self._root, self._read_only, self._scratch = project.root.absolute(), project.read_only, scratch
        self._items: dict[str, takes.Item] = {}
        self._by_line: dict[str, _ByLine] = {}  # by locale, each when it is first wanted
        self._project = project
        self._wavs: list[Path] = []
        self._writing = threading.Lock()
        self._fights = lru_cache(maxsize=60)(self._fight_moments)

    def _load(self) -> Project:
        return replace(load_project(self._root), read_only=self._read_only)

    def _item(self) -> takes.Item:
        return self._items.get(request.args["id"]) or abort(404, "that take is no longer there; reload the page")

    def _lines_in(self, locale: str) -> _ByLine:
        if (found := self._by_line.get(locale)) is None:
            found = {}
            for item in takes.project_items(_in_locale(self._project, locale)):
                self._items[item.id] = item
                found.setdefault((item.line.character, item.line.name), []).append(item)
            self._by_line[locale] = found
        return found

    def _sources(self, project: Project) -> dict[str, str]:
        """Scenarios, and the feeds in the project's folder and its feeds/, by the names that the page knows."""
        feeds = [path for pattern in ("*.jsonl", "feeds/*.jsonl") for path in sorted(self._root.glob(pattern))]
        own = {path.relative_to(self._root).as_posix(): str(path) for path in feeds if self._is_own(path)}
        return {name: name for name in library_of(project).scenarios} | own

    def _source(self, project: Project, name: str) -> str:
        return self._sources(project).get(name) or abort(404, "there is no such scenario or feed")

    def _is_own(self, path: Path) -> bool:
        """A link may lead out of the project."""
        homes = [self._root, *self._project.locales.values()]
        homes += [child(home, name) for home in homes for name in ("lines", "recordings")]
        return any(path.resolve().is_relative_to(home.resolve()) for home in homes)

    def _fight_moments(self, source: str, seed: int, edition: object) -> list[Moment]:
        """Kept, so that a change to the rules replays them at once. `edition` changes when the fights would."""
        return list(pace_runs.moments_of(source, library_of(self._load()), seed))

    # Each of these is a route.

    def get_project(self) -> Json:
        project = self._load()
        return {
            "name": self._root.resolve().name,
            "read_only": project.read_only,
            "language": project.language,
            "locales": list(project.locales),
            "sources": list(self._sources(project)),
        }

    def get_takes(self) -> Json:
        """Those of the voice's language, each `shown` with the subtitle of the text's."""
        project, (voice, text) = self._load(), _languages()
        shown = takes.subtitles(project, text or project.language)
        self._project, self._items, self._by_line = project, {}, {}
        lines = self._lines_in(voice or "")
        return {"takes": [takes.summary(item) | {"shown": shown[key]} for key, own in lines.items() for item in own]}

    def get_line(self) -> Json:
        """One line's takes in every language. A locale that cannot be read does not hide the others."""
        line, languages = self._item().line, list[Json]()
        for locale in ("", *self._project.locales):
            entry: Json = {"language": locale or self._project.language}
            try:
                entry["takes"] = list(map(takes.summary, self._lines_in(locale).get((line.character, line.name), [])))
            except VoiceError as error:
                entry |= {"takes": [], "error": str(error)}
            languages.append(entry)
        return {"languages": languages}

    def get_faults(self) -> Json:
        """Slower than the list, which is why the page asks for it afterwards."""
        project, faults = self._load(), list[Json]()
        tables = {
            who.table.relative_to(self._root).as_posix(): who.name
            for who in _in_locale(project, _languages().voice).cast.values()
        }
        for found in check(project, list(library_of(project).arts)):
            if found.is_fault and found.file in tables:
                row = found.row or (0 if found.take else None)  # a locale may have a take, and no row for it
                where = {"character": tables[found.file], "row": row, "take": found.take}
                faults.append(where | {"kind": found.kind, "message": found.message, "doubt": FAULT_DOUBT})
        return {"faults": faults}

    def get_take(self) -> Json:
        item = self._item()
        if not all(self._is_own(path) for path in (item.take and item.take.path, item.source) if path):
            abort(403, "that file is outside the project")
        return takes.detail(item, self._project.config)

    def get_audio(self) -> Response:
        take = self._item().take
        if take is None or not self._is_own(take.path) or not take.duration:
            abort(404)
        return send_file(io.BytesIO(takes.as_wav(take)), "audio/wav")

    def post_reject(self) -> Json:
        item, rejected = self._item(), request.args["rejected"] == "true"
        with self._writing:
            curate.reject(_in_locale(self._load(), item.locale), item.take or abort(404), rejected=rejected)
            self._project = self._load()
            self._by_line.pop(item.locale, None)
        return {"rejected": rejected}

    def post_recording(self) -> Json:
        item, data = self._item(), request.get_data()
        with self._writing:
            project = _in_locale(self._load(), item.locale)
            result = curate.add_recording(project, item.line.character, item.line.name, request.args["name"], data)
        return {"take": result.job.take.relative_to(self._root).as_posix()}

    def post_fight(self) -> Json:
        """Of a named source, or of a feed in the request's body."""
        project, seed, skipped = self._load(), request.args.get("seed", 1, int), list[InputError]()
        fight: Simulation | Iterable[Moment]
        if data := request.get_data():
            fight = moments(FeedReader(request.args["source"], skipped.append).read(data, final=True))
        else:
            source = self._source(project, request.args["source"])
            fight = pace_runs.open_fight(source, library_of(project), seed, skipped.append)
        wav = self._scratch / f"{secrets.token_hex(8)}.wav"
        self._wavs.append(wav)
        while len(self._wavs) > _KEPT_WAVS:
            self._wavs.pop(0).unlink(missing_ok=True)
        return render_fight(project, fight, seed, wav, _languages()) | {
            "sound": wav.name,
            "skipped": list(map(str, skipped[:5])),
        }

    def get_sound(self) -> Response:
        return send_file(next((wav for wav in self._wavs if wav.name == request.args["name"]), None) or abort(404))

    def get_rules(self) -> Json:
        return rules.Table(self._load()).view([])

    def post_rules(self) -> Json:
        asked = msgspec.json.decode(request.get_data(), type=_Pacing)
        with self._writing:
            rules.Table(self._load()).expect(asked.version).save(asked.edits)
        return self.get_rules()

    def post_pace(self) -> Json:
        asked, project = msgspec.json.decode(request.get_data(), type=_Pacing), self._load()
        table, source, total = rules.Table(project).expect(asked.version), self._source(project, asked.source), Tally()
        edited = table.edited(asked.edits)
        files = [*self._root.glob("combat/**/*.toml"), *([Path(source)] if Path(source).is_file() else [])]
        edition = (*project.party, *((path, path.stat().st_mtime_ns) for path in files))
        carried = Playthrough() if asked.playthrough else None
        for seed in range(1, min(max(asked.runs, 1), 200) + 1):
            total.add(play(edited, self._fights(source, seed, edition), seed, carried, _languages()))
        report = figures(edited, total, _languages())
        report["repeats"] = [entry for entry in report["repeats"] if entry["wears_out"]]
        return {"figures": report, "table": table.view(asked.edits)}
