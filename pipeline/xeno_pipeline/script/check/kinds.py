"""Every kind of finding, with its meaning for the manual's reference. A fault fails the check, and a note does not."""

from xeno_pipeline.takes.bake.flags import MEANINGS, Flag

NOTED_FLAGS = (Flag.CUT_SHORT, Flag.OFF_SCRIPT, Flag.CLIPPED, Flag.KEYS_REPLACED)
FAULTS = {
    "unreadable": "A table or the config cannot be read.",
    "missing_take": "A row has no take, or lists one that is not there.",
    "bad_take": "A take is not audio that can be played.",
    "stereo": "A take has more than one channel.",
    "off_level": "A take is not at the project's loudness, or peaks above its ceiling.",
    "no_keys": "A take has no keys. Run `bake`.",
    "bad_keys": "A take's keys cannot be read, or are out of range.",
    "stale_keys": "A take's keys are older than its sound, its recording or its words.",
    "double_take": (
        "Two files have one take's name, as `attack.wav` and `attack.mp3` do, and only one plays. It is a note if "
        "the other is a scratch take."
    ),
    "bad_name": "Windows cannot store the name of a character, a row or a take, such as `aux` or `what?`.",
    "never_plays": (
        "A row can never be said. Its category is off, nothing asks for it with that art or addressee, or all its "
        "takes are rejected."
    ),
    "no_rule": "No rule covers a row's category.",
    "unknown_addressee": "A row's Addressee is nobody in the cast.",
    "unanswered": "No row of a lines table answers a trigger.",
    "unknown_speaker": "A trigger's Speaker or To is no table's name, and can mean nobody on that event.",
    "never_asked": (
        "In a project that has triggers of its own, no trigger, Reply or feed asks for a row's category. It is a "
        "note for a category that the game may ask for with `speak`."
    ),
    "never_sent": (
        "A Condition tests an `event.` fact that no feed in the project sends. It is a note for a trigger whose "
        "event is in no feed at all."
    ),
    "unknown_channel": "`rules/channels.csv` names a channel that no rule has.",
    "no_reply": "Nobody can give a row's Reply.",
    "reply_ring": "A chain of replies leads back to one of its own rows.",
    "typo": (
        "A category, art, channel, event, expression, fact or value is a letter or two from a known one. It is a note "
        "for a `Foe` category."
    ),
    "never_holds": "A Condition contradicts itself or tests for what cannot be, as `speaker.hp < 30` does.",
    "ambiguous": (
        "A Condition or a Remember cell has a second reading, as `place = swamp or marsh` does. It is a note for "
        "a name such as `level`, which may well be the game's own fact."
    ),
    "undeclared": "The project has `rules/facts.csv`, and a row uses a fact or a value that is not in it.",
    "runs_dry": (
        "A category has nothing left to say once its Once rows are spent. It is a note for a category of your "
        "own, or if rows with a Condition are left."
    ),
    "bad_waiver": "A waiver has no Reason.",
    "stale_translation": "The original has been reworded since it was translated.",
    "no_row": "A translation has the Name of no row in `lines/`.",
    "no_character": "A locale has a table or a folder for someone who has no table in `lines/`.",
    "lost_placeholder": "A translation's placeholders or markup differ from the original's.",
    "mixed_languages": (
        "One row or category has takes in folders such as `cs/` and `nl/`. Each language belongs in a locale."
    ),
    "bad_rig": "A rig cannot be read, repeats a row, or spells one control in two ways.",
    "unknown_input": "A rig's Input is no viseme, gesture or expression.",
}
NOTES = {
    "unused_take": "A take belongs to no row.",
    "reworded": "A row's words have changed since its take was recorded.",
    "no_category": "Some rows have no Category yet, so no event asks for them.",
    "own_expression": "A row's Expression is not one of VRM's, so your avatar must have it.",
    "foe_row": "A party member's table has a `Foe` row, which makes them an enemy.",
    "other_columns": "A table has columns that nothing reads.",
    "idle_trigger": "A trigger has no Speaker and turns off no built-in one, or is on banter that never comes.",
    "too_tangled": "A Condition has too many cases to tell whether it can hold.",
    "unused_waiver": "A waiver matches no finding.",
    "long_dub": "A dub is so much longer than the original that it may change the pacing.",
    "not_recorded": "A locale's `originals.json` cannot be written, so new translations cannot be found stale.",
    "idle_control": "No row of a rig raises one of its controls.",
    "still_mouth": "A rig moves nothing for some vowels.",
    **{flag.value: f"The bake flagged a take: {MEANINGS[flag]}." for flag in NOTED_FLAGS},
}
