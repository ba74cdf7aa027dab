"""One character's head and shoulders, posed by ARKit's controls."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from PIL import Image

from xeno_pipeline.preview import eyes, mouth
from xeno_pipeline.preview.looks import SIZE, Look, bust, head
from xeno_pipeline.preview.pen import Colour

_EYE_LINE, _HINGE, _LIP_LINE, _CHIN = 246, 344, 382, 480
_NOD = 12  # pixels
Part = Callable[[Look, Mapping[str, float]], Image.Image]


class Portrait:
    def __init__(self, look: Look, backdrop: Colour) -> None:
        self._look, self._head = look, head(look)
        self._behind = Image.new("RGB", (SIZE, SIZE), backdrop)
        self._behind.paste(shoulders := bust(look), mask=shoulders)

    def posed(self, controls: Mapping[str, float], nod: float) -> Image.Image:
        """`nod` is 1 for a full one."""
        picture, dip = self._behind.copy(), round(_NOD * nod)
        drop = round(0.75 * mouth.JAW_DROP * controls.get("jawOpen", 0))
        jaw = self._head.crop((0, _HINGE, SIZE, _CHIN)).resize((SIZE, _CHIN - _HINGE + drop), Image.Resampling.BILINEAR)
        lips = self._part(mouth.mouth, controls, ("mouth", "jaw", "tongue"))
        glance = self._part(eyes.eyes, controls, ("eye", "brow", "cheek"))
        ahead = dip // 4  # the features stand in front of the skull, and so move further
        for layer, top in (
            (self._head.crop((0, 0, SIZE, _HINGE)), 0),
            (jaw, _HINGE),
            (lips, _LIP_LINE + mouth.TOP + ahead),
            (glance, _EYE_LINE + eyes.TOP + ahead),
        ):
            picture.paste(layer, ((SIZE - layer.width) // 2, top + dip), layer)
        return picture

    def _part(self, draw: Part, controls: Mapping[str, float], prefixes: tuple[str, ...]) -> Image.Image:
        own = ((name, round(min(1, weight), 2)) for name, weight in controls.items() if name.startswith(prefixes))
        return _drawn(draw, self._look, tuple((name, weight) for name, weight in own if weight > 0))


@lru_cache(maxsize=256)
def _drawn(draw: Part, look: Look, controls: tuple[tuple[str, float], ...]) -> Image.Image:
    return draw(look, dict(controls))
