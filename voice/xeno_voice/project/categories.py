"""The categories that the feed's events ask for. A game may ask for any other by name."""

from dataclasses import dataclass

from xeno_voice.core.names import category_key


@dataclass(frozen=True)
class Category:
    """`context` is for an actor. The flags say whether its requests name an art, and an addressee."""

    name: str
    context: str
    has_art: bool = False
    has_addressee: bool = False


_FOES = {"Weak": "a much weaker enemy", "Even": "an even match", "Strong": "a much stronger enemy"}
_ALL = [
    *(Category(f"BattleStart.Leader.{name}", f"Leading the party against {foe}") for name, foe in _FOES.items()),
    *(Category(f"BattleStart.Follower.{name}", f"First to draw, unbidden, on {foe}") for name, foe in _FOES.items()),
    Category("Art", "Using an art; the player must catch its name", has_art=True, has_addressee=True),
    Category("TalentReady", "Their special art is ready"),
    Category("Effort.Attack", "Swinging a weapon"),
    Category("Effort.Jump", "Jumping"),
    Category("Effort.Block", "Blocking a blow"),
    Category("Hurt.Light", "Taking a hit"),
    Category("Hurt.Heavy", "Knocked down or stunned"),
    Category("LowHP", "Badly hurt"),
    Category("Downed", "Falling, out of the fight"),
    Category("Revive.Given", "Getting a fallen ally up", has_addressee=True),
    Category("Revive.Received", "Just helped up", has_addressee=True),
    Category("Aid.Given", "Healing or strengthening an ally", has_art=True, has_addressee=True),
    Category("Aid.Received", "Just healed or strengthened", has_addressee=True),
    Category("Critical", "Landing a great blow"),
    Category("Miss", "Missing"),
    Category("Evade", "Dodging a blow"),
    Category("Gauge.Bar", "The party's momentum is building"),
    Category("Gauge.Full", "The party's momentum is at its height"),
    Category("Enemy.Low", "An enemy is nearly beaten"),
    Category("Enemy.Last", "One enemy is left"),
    Category("Enemy.Reinforcement", "More enemies join the fight"),
    Category("Reaction.Break", "An enemy's guard is broken"),
    Category("Reaction.Topple", "An enemy is knocked down"),
    Category("Reaction.Daze", "An enemy is stunned"),
    Category("Victory.Clean", "After an easy win"),
    Category("Victory.Close", "After a win that nearly was not"),
    Category("Victory.Reply", "Answering anyone's victory line", has_addressee=True),
    Category("LevelUp", "Feeling stronger"),
    Category("TakeControl", "Taking the lead in mid-fight"),
    Category("Field.Idle", "Standing about"),
    Category("Field.Travel", "On the road"),
    Category("Field.Scenery", "Taking in the view"),
    Category("Field.EnemySighted", "Spotting an enemy that has not noticed them"),
    Category("Field.WaitUp", "Left behind by the leader", has_addressee=True),
    Category("Field.Talk", "The player has stopped to talk to them", has_addressee=True),
    Category("Field.Exchange", "Starting a chat", has_addressee=True),
    Category("Field.Reply", "Answering in a chat", has_addressee=True),
]
_FOE = [
    Category("Foe.Engage", "An enemy, noticing the party and attacking"),
    Category("Foe.Art", "An enemy, using an art", has_art=True),
    Category("Foe.Attack", "An enemy, striking"),
    Category("Foe.Hurt", "An enemy, taking a hit"),
    Category("Foe.LowHP", "An enemy, nearly beaten"),
    Category("Foe.Taunt", "An enemy, having downed one of the party", has_addressee=True),
    Category("Foe.Defeated", "An enemy, falling"),
]
CATEGORIES = {category_key(category.name): category for category in _ALL}  # the party's
FOE_CATEGORIES = {category_key(category.name): category for category in _FOE}


def built_in(name: str) -> Category | None:
    return CATEGORIES.get(category_key(name)) or FOE_CATEGORIES.get(category_key(name))
