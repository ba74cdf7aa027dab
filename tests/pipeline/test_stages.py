"""Each stage of the pipeline knows all that the one before it can give."""

from xeno_pipeline.takes.bake.flags import Flag
from xeno_pipeline.takes.lips.keyer import Doubt
from xeno_pipeline.takes.lips.poses import POSES
from xeno_pipeline.takes.words.phones import PHONES


def test_each_phone_has_a_pose_and_each_doubt_a_flag():
    assert set(PHONES) <= set(POSES)
    assert {doubt.value for doubt in Doubt} <= {flag.value for flag in Flag}
