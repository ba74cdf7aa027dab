"""Decides who speaks. It imports only the standard library, and has no clock, thread, file or device.

`director` takes a moment's events through these steps:

1. `order` sorts them.
2. `changes` applies each to the world, through `actors`, `wounds`, `fights` and `controls`, and notes the `happenings`.
3. `noticing`, `foes`, `banter` and `victory` give each thing that has happened a name. `triggers` makes a request for
   each of the bank's triggers on that name, and `casting` finds its speaker. `replies` makes the answers.
4. `speaking.judge` tests each request: `selection`, `scenes` and `conditions` find the rows that fit, `causes` asks
   whether it is stale, and `pacing` whether it may be said now. `bags` then draws the take.
5. `records` are what comes out. The words for each drop are in `messages`.

voice/native/src/core/ has the same files and functions in C++. tests/conformance/README.md says how to change a rule
in both.
"""
