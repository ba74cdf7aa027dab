"""What speak, narrate, console and demo share: a session, with everything that the options hang on it."""

import gc
import secrets
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from xeno_cli import terminal
from xeno_cli.commands.shared.options import INTERRUPTED
from xeno_cli.terminal.wording import transcript_lines
from xeno_voice import InputError, Narrator, NoDeviceError, Project, Record, Speakers, Spoke, VoiceError, WavFile
from xeno_voice.events import Facts, Language, Load
from xeno_voice.feed.logs import encode_record, open_log, open_recording, open_subtitles
from xeno_voice.feed.parsing import encode_event
from xeno_voice.feed.reader import MAX_LOAD, FeedReader, moments, read_file
from xeno_voice.feed.schema import MAX_TIME
from xeno_voice.files.writing import fresh_path
from xeno_voice.live.address import Address
from xeno_voice.live.remote import typed_facts
from xeno_voice.live.session import Session
from xeno_voice.live.state_file import StateFile, StateKeeper, held_state_file
from xeno_voice.live.streams import follow_file, read_pipe
from xeno_voice.plain_text import count
from xeno_voice.present.rigs import load_rig
from xeno_voice.present.subtitles import Subtitles, check_subtitle_path
from xeno_voice.project.loading import Languages
from xeno_voice.sound.interpreter import tuned_for_real_time
from xeno_voice.sound.output import Output

if TYPE_CHECKING:
    from xeno_voice.live.reload import Reloader

LIVE_FALLBACK_SECONDS = 15 * 60


@dataclass(frozen=True)
class Playback:
    """A command's choices. `name` goes into the name of the WAV that is written when there is no device."""

    name: str
    out: Path | None = None
    mute: bool = False
    log: Path | None = None
    subtitles: Path | None = None
    record: Path | None = None
    state: Path | None = None
    facts: Sequence[str] = ()
    voice: str | None = None
    text: str | None = None
    seed: int | None = None
    verbose: bool = False
    device: str | None = None
    vmc: Sequence[str] = ()
    vrm1: bool = False
    rig: str | None = None
    realtime: bool = False
    plain: bool = True
    quiet: bool = False

    @property
    def files(self) -> list[Path]:
        named = (self.out, self.log, self.subtitles, self.record, self.state)
        return [path for path in named if path and str(path) != "-"]

    @contextmanager
    def session(self, project: Project, *, live: bool = False, reload: bool = True) -> Iterator[Session]:
        """`live` is for a feed that is still being written. Ctrl-C stops the session, and leaves its files whole."""
        if sum(map(bool, (self.out, self.mute, self.device))) > 1:
            raise VoiceError("give only one of --out, --mute and --device")
        if len({path.resolve() for path in self.files}) < len(self.files):
            raise VoiceError("two outputs name the same file")
        faces = [
            (project.select([who])[0].name if who else None, Address.parse(place, "udp"))
            for who, _, place in (target.rpartition("@") for target in self.vmc)
        ]
        rig = load_rig(project, self.rig) if self.rig else None
        seed = secrets.randbelow(10**6) if self.seed is None else self.seed
        if self.subtitles:
            check_subtitle_path(self.subtitles)
        recording_file = open_recording(self.record) if self.record else nullcontext()
        log_file = open_log(self.log, live=live) if self.log else nullcontext()
        subtitle_file = open_subtitles(self.subtitles, live=live) if self.subtitles else nullcontext()
        facts, languages = typed_facts(self.facts, to_set=True), Languages().then(self.voice, self.text)
        project.edition(*languages)  # a fault in a locale is found before any file is opened
        with ExitStack() as stack:
            kept = stack.enter_context(held_state_file(self.state)) if self.state else None
            if kept and self.record:
                _check_recordable(kept)
            recording, log = stack.enter_context(recording_file), stack.enter_context(log_file)
            # Before the device is open, since starting to watch a large project holds up every other thread.
            may_wait = live or self.realtime or bool(faces) or not (self.mute or self.out)
            reloader = _watch(project, languages, stack) if may_wait and reload and not project.read_only else None
            gc.freeze()  # a long feed is quicker if no collection walks the project
            output = self._open_output(live)
            stack.callback(_close, output)
            session = Session(
                Narrator(project, output, seed=seed, voice=self.voice, text=self.text),
                paced=self.realtime or bool(faces) or isinstance(output, Speakers),
            )
            session.recording = recording
            session.after_first = [Facts(facts)] if facts else []
            if kept and (state := kept.state):
                session.narrator.load(state)  # at once too, so that it is kept if no event ever comes
                session.before_first = [Load(state)]
            if recording:
                session.before_first += [Language(*languages)] if any(languages) else []
                terminal.warn(f"Recording. To replay it: xeno-voice narrate {self.record} --seed {seed}")
            if log:
                session.narrator.subscribe(
                    lambda r: print(encode_record(r), end="", file=log, flush=live or session.paced)
                )
            if self.subtitles and (file := stack.enter_context(subtitle_file)):
                session.narrator.subscribe(Subtitles(lambda: session.timeline.began, file, self.subtitles))
            for number in _stopping_signals():
                stack.callback(signal.signal, number, signal.signal(number, lambda *_: session.stop()))
            if kept:
                stack.enter_context(closing(StateKeeper(kept, session)))
            for member, address in faces:
                from xeno_voice.live.vmc import FaceSender

                stack.enter_context(FaceSender(session, address, member, vrm1=self.vrm1, rig=rig))
            if reloader:
                session.each_frame.append(lambda: _use_reloaded(reloader, session.narrator))
            if str(self.log) != "-" and not self.quiet:
                self._show(session, stack)
            if session.paced:  # without a device too, and over what the view has imported
                stack.enter_context(tuned_for_real_time())
            yield session

    def play_feed(self, project: Project, feed: str, *, follow: bool = False) -> int:
        """`feed` is a file, or - for standard input. Gives the exit status."""
        path = Path(feed)
        if feed != "-" and (path.is_dir() or not (follow or path.exists())):
            raise InputError(path, "no such file")
        if any(output.resolve() == path.resolve() for output in self.files):
            raise InputError(path, "is the feed, and cannot be an output too")
        is_pipe = feed == "-" or path.is_fifo()
        with self.session(project, live=is_pipe or follow) as session:
            reader = FeedReader("standard input" if feed == "-" else feed, terminal.warn, lambda: session.timeline.bank)
            if is_pipe:
                session.follow(read_pipe(sys.stdin.fileno() if feed == "-" else path, reader))
            elif follow:
                terminal.warn(f"Following {path} until Ctrl-C.")
                session.follow(follow_file(path, reader))
            else:
                session.play(moments(read_file(path, reader)))
        return INTERRUPTED if session.stopped and not (is_pipe or follow) else int(reader.refused > 0)

    def _open_output(self, live: bool) -> Output | None:
        if self.mute:
            return None
        if self.out:
            return WavFile(self.out)
        try:
            return Speakers(self.device)
        except NoDeviceError as error:
            if self.device:
                raise
            path = fresh_path(Path(f"xeno-voice-{self.name}.wav"))
            cap = f", up to {LIVE_FALLBACK_SECONDS // 60} minutes of it" if live else ""
            terminal.warn(f"Nothing is played, because {error}. The sound goes to {path} instead{cap}.")
            return WavFile(path, max_seconds=LIVE_FALLBACK_SECONDS) if live else WavFile(path)

    def _show(self, session: Session, stack: ExitStack) -> None:
        say = terminal.say
        if session.paced and sys.stdout.isatty() and not self.plain:
            from xeno_cli.terminal.view import View

            say = stack.enter_context(View(session)).say
        elif session.paced:  # a terminal or pipe that is not being read must not hold up the sound
            say = stack.enter_context(terminal.Background()).say

        def show(record: Record) -> None:
            if self.verbose or isinstance(record, Spoke):
                for line in transcript_lines(record.as_dict(), verbose=self.verbose):
                    say(line)

        session.narrator.subscribe(show)


def _check_recordable(kept: StateFile) -> None:
    if kept.state and len(encode_event(Load(kept.state, t=-MAX_TIME))) > MAX_LOAD:
        raise InputError(kept.path, f"is past a feed's limit of {MAX_LOAD:,} characters, so --record cannot hold it")


def _stopping_signals() -> list[signal.Signals]:
    """Ctrl-C, a request to end, and the closing of the terminal, unless nohup has asked for that to be ignored."""
    closings = [number for number in signal.Signals if number.name in ("SIGHUP", "SIGBREAK")]
    return [signal.SIGINT, signal.SIGTERM, *(own for own in closings if signal.getsignal(own) != signal.SIG_IGN)]


def _watch(project: Project, languages: Languages, stack: ExitStack) -> "Reloader":
    from xeno_voice.live.reload import Reloader

    return stack.enter_context(closing(Reloader(project, terminal.warn, languages)))


def _use_reloaded(reloader: "Reloader", narrator: Narrator) -> None:
    if project := reloader.poll(narrator.timeline.languages):
        narrator.use(project)


def _close(output: Output | None) -> None:
    if output:
        output.close()
    if isinstance(output, WavFile) and output.written:
        terminal.warn(f"Wrote {output.path} ({output.seconds:.1f} s).")
    elif isinstance(output, Speakers) and output.underruns:
        terminal.warn(f"The sound device had {count(output.underruns, 'underrun')}.")
