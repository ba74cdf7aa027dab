"""What the runtime notices, under its name for the On column, and the built-in trigger that each has."""

from typing import NamedTuple

from xeno_voice.core.bank import ANYONE, ID, IN_TURN, LEADER, TARGET, Cause


class Notice(NamedTuple):
    """`speaker`, `category` and `to` are its built-in trigger. A request made of it lapses with its `cause`."""

    on: str
    meaning: str
    speaker: str = ""
    category: str = ""
    to: str = ""
    cause: Cause = Cause.NONE
    outlasts_fight: bool = False


_ROLES = {"leader": "The leader", "follower": "A companion"}
_STRENGTHS = {"weak": "much weaker", "even": "an even match", "strong": "much stronger"}
_NOTICES = (
    *(
        Notice(
            f"draw.{role}.{strength}",
            f"{who}, `id`, is the first to draw in a fight, and the nearest enemy is {how}.",
            ID,
            f"BattleStart.{role.title()}.{strength.title()}",
        )
        for role, who in _ROLES.items()
        for strength, how in _STRENGTHS.items()
    ),
    Notice("draw.unknown", "`id` draws, but is nobody that the game has named. The drop says so.", ID, "BattleStart"),
    Notice(
        "art.party",
        "The member `id` uses an art. For a heal or a buff, `target` is an ally that it reached.",
        ID,
        "Art",
        TARGET,
    ),
    Notice(
        "art.aid",
        "This takes the place of `art.party` for `aid_given_chance` of heals and buffs, if its line would be said.",
        ID,
        "Aid.Given",
        TARGET,
    ),
    Notice("talent_ready.party", "The talent art of the member `id` is ready.", ID, "TalentReady"),
    Notice("swing.party", "The member `id` swings.", ID, "Effort.Attack"),
    Notice("jump.party", "The member `id` jumps.", ID, "Effort.Jump"),
    Notice("hit.critical", "The member `id` lands a critical hit on `target`.", ID, "Critical"),
    Notice("hit.miss", "The member `id` misses `target`.", ID, "Miss"),
    Notice(
        "hit.nearly_won",
        "The member `id` hits the enemy `target` down to `enemy_low_health_fraction`.",
        ID,
        "Enemy.Low",
        cause=Cause.LOW_ENEMY,
    ),
    Notice("hit.evaded", "The member or bystander `id` is missed by `target`.", ID, "Evade"),
    Notice("hit.blocked", "The member or bystander `id` blocks a blow from `target`.", ID, "Effort.Block"),
    Notice("hit.hurt", "The member or bystander `id` is hurt by `target`, and still stands.", ID, "Hurt.Light"),
    Notice(
        "hit.low_health",
        "The member or bystander `id` is hit down to `low_health_fraction` by `target`.",
        ID,
        "LowHP",
        cause=Cause.LOW_HEALTH,
    ),
    Notice("reaction.party", "The member `id` is toppled or dazed.", ID, "Hurt.Heavy"),
    *(
        Notice(
            f"reaction.{kind}",
            f"The enemy `target` suffers {kind.title()}.",
            LEADER,
            f"Reaction.{kind.title()}",
            cause=Cause.ENEMY,
        )
        for kind in ("break", "topple", "daze")
    ),
    Notice(
        "downed",
        "The member or bystander `id` goes down, by this event or at 0 health. `target` struck the blow.",
        ID,
        "Downed",
        cause=Cause.DOWN,
        outlasts_fight=True,
    ),
    Notice(
        "revive.party",
        "The member `id` helps `target` up.",
        ID,
        "Revive.Given",
        TARGET,
        Cause.STANDING,
        outlasts_fight=True,
    ),
    Notice("gauge.bar", "The party gauge gains a bar.", LEADER, "Gauge.Bar"),
    Notice("gauge.full", "The party gauge fills.", LEADER, "Gauge.Full", cause=Cause.FULL_GAUGE),
    Notice(
        "enemy.last",
        "Of several enemies, only `target` is still fighting.",
        LEADER,
        "Enemy.Last",
        cause=Cause.LAST_ENEMY,
    ),
    Notice(
        "enemy.reinforcement",
        "`target` joins a fight that is `reinforcement_after_seconds` old.",
        LEADER,
        "Enemy.Reinforcement",
        cause=Cause.ENEMY,
    ),
    Notice("leader.changed", "`id` becomes the leader in battle.", ID, "TakeControl", cause=Cause.LEADING),
    Notice("won.clean", "It is `victory_line_delay` after a win that was not close.", IN_TURN, "Victory.Clean"),
    Notice("won.close", "It is `victory_line_delay` after a close win.", IN_TURN, "Victory.Close"),
    Notice(
        "level_up.party",
        "The member `id` gains a level, and nobody has in the last 2 seconds.",
        ID,
        "LevelUp",
        outlasts_fight=True,
    ),
    Notice("talk.field", "The player talks to `id` out of battle.", ID, "Field.Talk", LEADER, outlasts_fight=True),
    Notice(
        "banter",
        "`field_banter_interval` has passed out of battle. If there is a party, one of the next four comes too.",
        cause=Cause.BANTER,
    ),
    Notice(
        "banter.exchange",
        "The member `id` has a line for `target`, who is near. This is `field_exchange_chance` of banter.",
        ID,
        "Field.Exchange",
        TARGET,
        Cause.BANTER,
    ),
    Notice(
        "banter.travel", "It is time for banter, and the leader is moving.", ANYONE, "Field.Travel", cause=Cause.BANTER
    ),
    Notice(
        "banter.idle", "It is time for banter, and the leader stands still.", ANYONE, "Field.Idle", cause=Cause.BANTER
    ),
    Notice(
        "banter.scenery",
        "This takes the place of `banter.idle` for `field_scenery_chance` of the time.",
        ANYONE,
        "Field.Scenery",
        cause=Cause.BANTER,
    ),
    Notice(
        "enemy.sighted",
        "The enemy `target` comes within `enemy_sighted_radius` before it fights.",
        LEADER,
        "Field.EnemySighted",
        cause=Cause.ENEMY,
        outlasts_fight=True,
    ),
    Notice(
        "move.left_behind",
        "The member `id` falls `wait_up_distance` behind a moving leader.",
        ID,
        "Field.WaitUp",
        LEADER,
        Cause.BEHIND,
        outlasts_fight=True,
    ),
    Notice("engaged.enemy", "The enemy `id` joins a fight.", ID, "Foe.Engage", cause=Cause.ENEMY),
    Notice("art.enemy", "The enemy `id` uses an art.", ID, "Foe.Art", cause=Cause.ENEMY),
    Notice("swing.enemy", "The enemy `id` swings.", ID, "Foe.Attack", cause=Cause.ENEMY),
    Notice("hit.enemy_hurt", "The enemy `id` is hurt by `target`, and lives.", ID, "Foe.Hurt", cause=Cause.ENEMY),
    Notice(
        "hit.enemy_low_health",
        "The enemy `id` is hit down to `enemy_low_health_fraction` by `target`.",
        ID,
        "Foe.LowHP",
        cause=Cause.LOW_ENEMY,
    ),
    Notice("enemy.downed_someone", "The enemy `id` downs `target`.", ID, "Foe.Taunt", TARGET, Cause.ENEMY),
    Notice("defeated.enemy", "The enemy `id` is defeated.", ID, "Foe.Defeated", outlasts_fight=True),
)
NOTICES = {notice.on: notice for notice in _NOTICES}
