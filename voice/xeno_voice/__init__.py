"""Battle voices and banter: decides who speaks, plays it panned, and moves their face. See docs/guides/python.md."""

from xeno_voice.errors import InputError, NoDeviceError, VoiceError
from xeno_voice.feed.parsing import BadEvent
from xeno_voice.narrator import Narrator
from xeno_voice.present.face import Face
from xeno_voice.present.records import Dropped, Ended, Reason, Record, Saved, Spoke
from xeno_voice.project.loading import Project, load_project
from xeno_voice.sound.device import Speakers
from xeno_voice.sound.wav import WavFile

__all__ = [
    "BadEvent",
    "Dropped",
    "Ended",
    "Face",
    "InputError",
    "Narrator",
    "NoDeviceError",
    "Project",
    "Reason",
    "Record",
    "Saved",
    "Speakers",
    "Spoke",
    "VoiceError",
    "WavFile",
    "load_project",
]
