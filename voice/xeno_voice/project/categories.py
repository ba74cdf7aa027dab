"""The categories that the feed's events ask for. A game may ask for any other by name."""

from dataclasses import dataclass

from xeno_voice.core.names import category_key


@dataclass(frozen=True)
class Category:
    """`context` tells an actor the situation, and `meaning` tells a designer when it is asked for.

    The flags say whether its requests name an art, and an addressee.
    """

    name: str
    context: str
    meaning: str
    has_art: bool = False
    has_addressee: bool = False


_STRENGTHS = {  # of the nearest enemy: for an actor, and for a designer
    "Weak": ("a much weaker enemy", "at least `weak_level_gap` levels below them"),
    "Even": ("an even match", "near their own level"),
    "Strong": ("a much stronger enemy", "at least `strong_level_gap` levels above them"),
}
_ROLES = {
    "Leader": ("Leading the party against", "The leader"),
    "Follower": ("First to draw, unbidden, on", "A companion"),
}
_PARTY = [
    *(
        Category(
            f"BattleStart.{role}.{strength}", f"{doing} {foe}", f"{who} draws first, and the nearest enemy is {level}."
        )
        for role, (doing, who) in _ROLES.items()
        for strength, (foe, level) in _STRENGTHS.items()
    ),
    Category(
        "Art",
        "Using an art; the player must catch its name",
        "A member casts an art.",
        has_art=True,
        has_addressee=True,
    ),
    Category("TalentReady", "Their special art is ready", "A member's talent art becomes ready."),
    Category("Effort.Attack", "Swinging a weapon", "A member swings a weapon."),
    Category("Effort.Jump", "Jumping", "A member jumps."),
    Category("Effort.Block", "Blocking a blow", "A member blocks a hit."),
    Category("Hurt.Light", "Taking a hit", "A member takes damage from a hit."),
    Category("Hurt.Heavy", "Knocked down or stunned", "A member is toppled or dazed."),
    Category("LowHP", "Badly hurt", "A hit takes a member down to `low_health_fraction`."),
    Category("Downed", "Falling, out of the fight", "A member goes down."),
    Category("Revive.Given", "Getting a fallen ally up", "A member revives an ally.", has_addressee=True),
    Category("Revive.Received", "Just helped up", "The revived ally answers `Revive.Given`.", has_addressee=True),
    Category(
        "Aid.Given",
        "Healing or strengthening an ally",
        "A member heals or buffs an ally. It takes the place of `Art` for `aid_given_chance` of such casts.",
        has_art=True,
        has_addressee=True,
    ),
    Category(
        "Aid.Received",
        "Just healed or strengthened",
        "An ally who was healed or buffed answers the caster's line.",
        has_addressee=True,
    ),
    Category("Critical", "Landing a great blow", "A member lands a critical hit."),
    Category("Miss", "Missing", "A member's attack misses."),
    Category("Evade", "Dodging a blow", "An attack on a member misses."),
    Category(
        "Gauge.Bar", "The party's momentum is building", "The leader calls that the party gauge has gained a bar."
    ),
    Category("Gauge.Full", "The party's momentum is at its height", "The leader calls that the party gauge is full."),
    Category(
        "Enemy.Low",
        "An enemy is nearly beaten",
        "A member hits an enemy down to `enemy_low_health_fraction`, and it lives.",
    ),
    Category("Enemy.Last", "One enemy is left", "The leader calls that only one of several enemies is left."),
    Category(
        "Enemy.Reinforcement",
        "More enemies join the fight",
        "The leader calls that an enemy has joined a fight that is `reinforcement_after_seconds` old.",
    ),
    Category("Reaction.Break", "An enemy's guard is broken", "The leader calls that an enemy has suffered Break."),
    Category("Reaction.Topple", "An enemy is knocked down", "The leader calls that an enemy has suffered Topple."),
    Category("Reaction.Daze", "An enemy is stunned", "The leader calls that an enemy has suffered Daze."),
    Category(
        "Victory.Clean",
        "After an easy win",
        "A standing member speaks after a win that was not close. Members take turns.",
    ),
    Category(
        "Victory.Close",
        "After a win that nearly was not",
        "A standing member speaks after a win in which someone went down, or which left the leader under "
        "`close_victory_health_fraction`.",
    ),
    Category(
        "Victory.Reply", "Answering anyone's victory line", "Another member answers a victory line.", has_addressee=True
    ),
    Category(
        "LevelUp",
        "Feeling stronger",
        "A member gains a level. Levels gained within 2 seconds of each other count as one.",
    ),
    Category("TakeControl", "Taking the lead in mid-fight", "A member becomes the leader in battle."),
    Category("Field.Idle", "Standing about", "A member banters while the leader stands still."),
    Category("Field.Travel", "On the road", "A member banters while the leader moves."),
    Category(
        "Field.Scenery",
        "Taking in the view",
        "It takes the place of `Field.Idle` for `field_scenery_chance` of such banter.",
    ),
    Category(
        "Field.EnemySighted",
        "Spotting an enemy that has not noticed them",
        "The leader calls that an enemy who is not fighting has come within `enemy_sighted_radius`.",
    ),
    Category(
        "Field.WaitUp",
        "Left behind by the leader",
        "A companion falls `wait_up_distance` behind a moving leader.",
        has_addressee=True,
    ),
    Category(
        "Field.Talk",
        "The player has stopped to talk to them",
        "The player talks to a companion out of battle.",
        has_addressee=True,
    ),
    Category(
        "Field.Exchange",
        "Starting a chat",
        "A member opens a chat with one who is near, for `field_exchange_chance` of banter.",
        has_addressee=True,
    ),
    Category(
        "Field.Reply",
        "Answering in a chat",
        "A member answers a row that has this category as its Reply.",
        has_addressee=True,
    ),
]
_FOE = [
    Category("Foe.Engage", "An enemy, noticing the party and attacking", "An enemy joins a fight."),
    Category("Foe.Art", "An enemy, using an art", "An enemy casts an art.", has_art=True),
    Category("Foe.Attack", "An enemy, striking", "An enemy swings."),
    Category("Foe.Hurt", "An enemy, taking a hit", "An enemy is hit and lives."),
    Category("Foe.LowHP", "An enemy, nearly beaten", "An enemy is hit down to `enemy_low_health_fraction`."),
    Category("Foe.Taunt", "An enemy, having downed one of the party", "An enemy downs a member.", has_addressee=True),
    Category("Foe.Defeated", "An enemy, falling", "An enemy is defeated."),
]
CATEGORIES = {category_key(category.name): category for category in _PARTY}
FOE_CATEGORIES = {category_key(category.name): category for category in _FOE}
ALL_CATEGORIES = CATEGORIES | FOE_CATEGORIES


def built_in(name: str) -> Category | None:
    return ALL_CATEGORIES.get(category_key(name))
