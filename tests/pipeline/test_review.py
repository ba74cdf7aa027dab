"""The order in which takes are put before a person."""

from xeno_pipeline.takes.bake.flags import Flag
from xeno_pipeline.takes.review.doubt import FAULT_DOUBT, doubt


def test_a_fault_comes_first_then_each_flag_in_order_then_the_most_limited():
    reports = [*({"flags": [flag.value]} for flag in Flag), {"limiting": 500}, {"limiting": 4}, {}]
    doubts = [FAULT_DOUBT, *map(doubt, reports)]
    assert doubts == sorted(set(doubts), reverse=True)


def test_a_flag_of_another_version_is_passed_over():
    assert doubt({"flags": ["not_yet_invented"]}) == 0
