"""The part of playing that is the same for a device and a file: records in, mixer commands out."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from xeno_voice.core.bank import Bank, channel_of, lowers
from xeno_voice.core.state import World
from xeno_voice.core.world import ear, speaker_named
from xeno_voice.present.records import Ended, Spoke
from xeno_voice.project.compiling import Edition
from xeno_voice.sound.clips import FULL_SCALE, Clips
from xeno_voice.sound.mixer import Mixer, Voice
from xeno_voice.sound.placing import place


class Output(ABC):
    """`volume` is the player's dialogue slider, from 0 to 1, on top of the config's."""

    def __init__(self, rate: int) -> None:
        self.mixer, self.clips = Mixer(rate), Clips(rate)
        self.volume = 1.0
        self._voices: dict[Spoke, Voice] = {}
        self._paused = False

    @property
    def latency(self) -> float:
        """Seconds from a line's start to its being heard."""
        return 0.0

    @abstractmethod
    def reach(self, t: float) -> None:
        """The feed's clock is now at `t`."""

    @abstractmethod
    def close(self) -> None:
        """Let the last samples out, and release the device or the file."""

    def prepare(self, edition: Edition) -> None:  # noqa: B027 - a file has no need to get ready
        """This edition's takes are about to be played."""

    def start(self, spoke: Spoke, world: World, bank: Bank) -> None:
        clip, finish = self.clips.begin(spoke.file)
        self._voices[spoke] = voice = Voice(clip, *self._aim(spoke, world, bank))
        self.mixer.play(voice)
        if finish:
            self._decode_rest(finish)

    def end(self, ended: Ended) -> None:
        voice = self._voices.pop(ended.spoke, None)
        if voice and ended.cut:
            self.mixer.cut(voice)

    def follow(self, world: World, bank: Bank, *, paused: bool) -> None:
        for spoke, voice in self._voices.items():
            if speaker_named(world, spoke.speaker):
                voice.aim = self._aim(spoke, world, bank)
        if paused != self._paused:
            self._paused = paused
            self.mixer.pause(paused)

    def _decode_rest(self, finish: Callable[[], None]) -> None:
        finish()

    def _cut_all(self) -> None:
        while self._voices:
            self.mixer.cut(self._voices.popitem()[1])

    def _aim(self, spoke: Spoke, world: World, bank: Bank) -> tuple[float, float]:
        who, (here, yaw) = speaker_named(world, spoke.speaker), ear(world)
        settings, is_placed = bank.settings, channel_of(bank, spoke.channel).positional
        pan, gain = place(who.pos if is_placed and who and who.pos else here, here, yaw, settings.full_volume_distance)
        is_ducked = any(lowers(bank, other.channel, spoke.channel) and not other.overlaps for other in self._voices)
        decibels = spoke.volume + settings.duck_volume if is_ducked else spoke.volume
        return pan, gain * 10 ** (decibels / 20) * settings.dialogue_volume * self.volume / FULL_SCALE
