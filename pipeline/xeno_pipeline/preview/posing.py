"""What a face that has only some rig's controls would show, in the ARKit controls from which it is drawn."""

from dataclasses import dataclass

from xeno_pipeline.exchange.export.morph_names import match_targets
from xeno_voice import VoiceError
from xeno_voice.present.face import Face
from xeno_voice.project.rig import Rig, shipped_rig
from xeno_voice.project.track import MANNERS, VISEMES

_FULL = 0.5  # the opening at which a VRM vowel has its whole shape


@dataclass(frozen=True)
class Pose:
    controls: tuple[tuple[str, float], ...] = ()
    nod: float = 0.0


class Poser:
    def __init__(self, rig: Rig) -> None:
        self.rig, self._arkit = rig, shipped_rig("arkit")
        self._drawn, self._visemes = (
            {rig.controls[at]: name for at, name in match_targets(known, rig.controls).items()}
            for known in (self._arkit.controls, VISEMES)
        )
        if not (self._drawn or self._visemes):
            raise VoiceError(
                f"the rig {rig.name} cannot be drawn, since its controls are named as neither ARKit's nor visemes;"
                " to see it on its own model, use export gltf"
            )

    def pose(self, face: Face) -> Pose:
        controls = {name: face.controls[own] for own, name in self._drawn.items()}
        if self._visemes:
            shares = {name: face.controls[own] for own, name in self._visemes.items()}
            if self.rig.is_vrm:  # a vowel's weight is also the jaw's
                jaw = sum(shares.values())
                poses = [(name, share / jaw, min(1.0, jaw / _FULL), jaw) for name, share in shares.items() if share]
            else:
                poses = [(name, s, 1.0, (MANNERS[name].least + MANNERS[name].most) / 2) for name, s in shares.items()]
            mixed = self._arkit.mix(poses, {}, "" if self._drawn else face.expression, face.expression_weight)
            controls = {name: max(weight, controls.get(name, 0.0)) for name, weight in mixed.items()}
        return Pose(tuple((name, round(weight, 2)) for name, weight in controls.items() if weight), round(face.nod, 2))
