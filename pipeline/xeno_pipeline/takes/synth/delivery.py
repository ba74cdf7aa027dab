"""How a line is delivered, from its direction and which take it is."""

import re
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Delivery:
    """Changes to the character's own voice."""

    pitch: float = 0.0  # semitones
    fall: float = 0.0  # semitones lost from the line's start to its end
    pace: float = 1.0
    brightness: float = 0.0  # dB added to the upper harmonics, as a raised voice has
    breath: float = 0.0  # from 0, voiced, to 1, whispered
    tremor: float = 0.0  # depth of a shake in the voice


_DIRECTIONS = {
    "shout|yell|scream|roar|loud|call|cries": Delivery(pitch=1.5, fall=0.5, brightness=4),
    "whisper|hush|under .* breath": Delivery(pace=0.92, breath=1),
    "pain|hurt|weak|strain|dying|groan|wince": Delivery(
        pitch=1, fall=2, pace=0.88, brightness=-2, breath=0.15, tremor=0.25
    ),
    "grunt|effort": Delivery(pitch=1.5, fall=2, brightness=6),
    "angr|firm|stern|fierce": Delivery(pitch=0.3, brightness=3),
    "excit|cheer|happy|laugh|eager": Delivery(pitch=0.8, pace=1.03, brightness=2),
    "sad|tired|sigh|soft|quiet|murmur|mutter": Delivery(pitch=-1, fall=1, pace=0.9, brightness=-5, breath=0.2),
}
# Pitch, fall and pace of each take against the first, on top of the model's own variety.
_TAKES = [(-0.4, 0.4, 0.97), (0.6, -0.6, 1.05), (-1.0, -0.3, 1.02), (1.1, 0.8, 0.94)]
CALL_PACE = 1.35  # a cue must be over soon; from about 1.5 on, its words are lost


def delivery_for(direction: str, take: int) -> Delivery:
    """`take` counts from 0. A direction that is not understood is read plainly."""
    found = (delivery for words, delivery in _DIRECTIONS.items() if re.search(rf"\b(?:{words})", direction.lower()))
    delivery, (pitch, fall, pace) = next(found, Delivery()), _TAKES[take % len(_TAKES)]
    return replace(delivery, pitch=delivery.pitch + pitch, fall=delivery.fall + fall, pace=delivery.pace * pace)


def as_call(delivery: Delivery) -> Delivery:
    """An art's name has no sentence round it to help a listener, so it keeps the character's own pitch."""
    return replace(delivery, pitch=0.0, fall=0.0, pace=CALL_PACE)
