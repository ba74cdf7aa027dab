"""tuning.toml: the numbers that hold for every fight. Seconds, centimetres and degrees."""

from dataclasses import dataclass

from xeno_combat.data.quantities import (
    Amount,
    Chance,
    Count,
    HalfAngle,
    Interval,
    Length,
    Level,
    Positive,
    Seconds,
    Span,
)


@dataclass(frozen=True, slots=True)
class Attack:
    range: Length = 420
    contact_reach_tolerance: Length = 60
    out_of_range_retry: Interval = 0.25
    draw_duration: Interval = 0.7
    draw_handoff: Seconds = 0.35
    sheathe_duration: Interval = 0.7
    push_time: Interval = 0.12
    guard_duration: Seconds = 0.5
    recoil_duration: Seconds = 0.65
    dodge_duration: Seconds = 0.55
    dodge_distance: Length = 70
    front_back_half_angle: Amount = 45


@dataclass(frozen=True, slots=True)
class Damage:
    miss_chance: Chance = 0.07
    miss_chance_per_level: Chance = 0.02
    most_miss_chance: Chance = 0.6
    critical_multiplier: Amount = 1.5
    blocked_multiplier: Chance = 0
    variance: Chance = 0.1
    growth_per_level: Amount = 0.1


@dataclass(frozen=True, slots=True)
class Aggro:
    damage_dealt: Amount = 0.5
    healing: Amount = 1.25
    threat_level_offset: Amount = 14
    threat_drain: Amount = 75
    damage_taken: Amount = 2
    opening: Amount = 1


@dataclass(frozen=True, slots=True)
class Party:
    gauge_bars: Count = 3
    gauge_per_art_hit: Amount = 0.03
    gauge_per_critical: Amount = 0.05
    gauge_per_reaction: Amount = 0.08
    gauge_per_positional: Amount = 0.08
    gauge_decay: Amount = 0.01
    revive_range: Length = 110
    revive_health: Chance = 0.3
    interact_range: Length = 110
    talk_max_leader_speed: Amount = 50
    battle_over_grace: Seconds = 1
    regen_delay: Seconds = 1
    regen_per_second: Chance = 0.1
    wipe_delay: Seconds = 4
    victory_emote_duration: Seconds = 2
    exp_per_level: Positive = 60
    level_up_delay: Seconds = 8
    stay_back_distance: Length = 750
    join_radius: Length = 1600


@dataclass(frozen=True, slots=True)
class Targeting:
    lock_acquire_range: Length = 3000
    lock_keep_range: Length = 3000
    require_line_of_sight: bool = False
    require_on_screen: bool = True
    field_of_view: Positive = 90
    camera_distance: Length = 400
    camera_focus_duration: Seconds = 0.3
    strafe_while_locked: bool = True
    strafe_max_range: Length = 400
    strafe_range_release_scale: Positive = 1.2
    retreat_dot_threshold: Chance = 0.9
    strafe_stationary_speed: Amount = 10
    strafe_evaluate_interval: Interval = 0.1
    approach_timeout: Seconds = 3
    approach_arrive_margin: Length = 40


@dataclass(frozen=True, slots=True)
class Enemies:
    poll_interval: Interval = 0.25
    engage_radius: Length = 1600
    disengage_radius_scale: Positive = 2.5
    leash_radius: Length = 7000
    ignore_when_levels_below: Level = 6
    sight_half_angle: Amount = 60
    running_speed: Amount = 300
    patrol_wait: Seconds = 2
    patrol_speed: Amount = 150


@dataclass(frozen=True, slots=True)
class Companions:
    draw_delay: Span = (0.15, 0.6)
    max_hold_for_draw: Seconds = 1.5
    sheathe_reassert_delay: Seconds = 1.5
    decision_jitter: Chance = 0.3
    talent_bonus: Amount = 1
    positional_timeout: Seconds = 2
    ring_radius: Length = 270


@dataclass(frozen=True, slots=True)
class Follow:
    start_distance: Length = 520
    leash_jitter: Length = 260
    reaction_delay: Span = (0.2, 1)
    immediate_multiplier: Positive = 1.6
    catch_up_ratio: Amount = 1.5
    catch_up_margin: Amount = 120
    pace_smoothing: Positive = 3
    arrive_speed: Positive = 260
    rotation_rate: Positive = 420
    acceleration: Positive = 1500
    braking: Positive = 1100
    avoid_crowd_while_travelling: bool = False


@dataclass(frozen=True, slots=True)
class Rest:
    activity_interval: Span = (3.5, 9)
    stroll_chance: Amount = 3
    social_chance: Amount = 3
    solo_chance: Amount = 1
    stay_chance: Positive = 2
    stroll_distance: tuple[Length, Length] = (100, 320)
    amble_speed: Positive = 110
    social_max_partner_distance: Length = 900
    social_stand_distance: tuple[Length, Length] = (115, 165)
    social_attention: Span = (3, 6)
    leader_moving_speed: Amount = 60
    min_separation: Length = 100
    turn_to_attention_angle: Amount = 55
    turn_in_place_rate: Positive = 140


@dataclass(frozen=True, slots=True)
class Gaze:
    glance_interval: Span = (1.8, 5)
    leader_chance: Amount = 2.5
    ally_chance: Amount = 2.5
    eye_contact_multiplier: Amount = 2.5
    enemy_chance: Amount = 2
    enemy_notice_radius: Length = 2200
    view_chance: Positive = 1.5
    view_distance: Length = 1500
    view_yaw_range: HalfAngle = 70
    ahead_chance: Amount = 1.5
    walking_ahead_multiplier: Amount = 4
    max_distance: Length = 2000
    battle_glance_chance: Chance = 0.2


@dataclass(frozen=True, slots=True)
class Spawn:
    inner_radius: Length = 190
    radius_step: Length = 55
    radius_jitter: Length = 45
    arc_degrees: Amount = 240
    min_separation: Length = 120
    face_leader: Chance = 0.35
    facing_jitter: Amount = 40


@dataclass(frozen=True, slots=True)
class Tuning:
    attack: Attack = Attack()
    damage: Damage = Damage()
    aggro: Aggro = Aggro()
    party: Party = Party()
    targeting: Targeting = Targeting()
    enemies: Enemies = Enemies()
    companions: Companions = Companions()
    follow: Follow = Follow()
    rest: Rest = Rest()
    gaze: Gaze = Gaze()
    spawn: Spawn = Spawn()
