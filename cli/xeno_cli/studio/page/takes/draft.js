// A draft is what has been done to one take and not yet saved. These functions only make one draft from another.

import { newId } from "studio/numbers.js";

/** @import { Cue, Detail, Draft, Editing, Step, Summary, Track } from "studio/takes/types.js" */

/** @type {(one: unknown, other: unknown) => boolean} */
const areEqual = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);

/** @param {string} words */
export const tidied = (words) => words.trim().split(/\s+/).join(" ");

/**
 * A take's path without its extension, which stays the same when the project's format changes.
 * @param {Pick<Summary, "take">} take
 */
export const stemOf = (take) => take.take?.replace(/\.\w+$/, "") ?? "";

/** @type {(track: Track, index: number) => number} */
export const endOfCue = (track, index) => track.cues[index + 1]?.[0] ?? track.duration;

/** @type {(track: Track, time: number) => number} */
export const cueAt = (track, time) => track.cues.findLastIndex(([start]) => start <= time + 1e-3);

/** @param {Draft} draft */
export const stepOf = (draft) => draft.steps[draft.at];

/** @param {Draft} draft */
export const wordsOf = (draft) => tidied(draft.typed ?? stepOf(draft).words);

/** @param {Draft} draft */
export const hasNewTrack = (draft) => !areEqual(stepOf(draft).track, draft.base.step.track);

/**
 * The page asks at every frame.
 * @type {WeakMap<Draft, boolean>}
 */
const changes = new WeakMap();

/** @param {Draft} draft */
export function isChanged(draft) {
  const saved = draft.base.step;
  const found =
    changes.get(draft) ??
    (hasNewTrack(draft) || !areEqual(stepOf(draft).trim, saved.trim) || wordsOf(draft) !== saved.words);
  changes.set(draft, found);
  return found;
}

/**
 * Keys that no bake made do not name their performance, so edits to those go by the take's name alone.
 * @type {(draft: Draft, take: Pick<Summary, "take" | "performance">) => boolean}
 */
export const isFor = (draft, take) =>
  ["", take.performance].includes(draft.take.performance) && stemOf(draft.take) === stemOf(take);

/** @type {(take: Summary, takes: Summary[]) => Summary[]} */
const performedAlike = (take, takes) =>
  takes.filter((other) => take.performance && other.performance === take.performance && other.locale === take.locale);

/** @type {(take: Summary, takes: Summary[]) => string[]} */
const twinsOf = (take, takes) =>
  performedAlike(take, takes)
    .map(stemOf)
    .filter((stem) => stem !== stemOf(take));

/** @type {(detail: Detail, editing: Editing, takes: Summary[]) => Draft} */
export const newDraft = ({ summary, step }, editing, takes) => ({
  key: newId(),
  take: summary,
  twins: twinsOf(summary, takes),
  base: { ...editing, step },
  steps: [step],
  at: 0,
  typed: null,
  selected: -1,
  gesture: null,
  hasClash: false,
  note: null,
});

/** @type {(draft: Draft) => Draft} */
export const withoutHistory = (draft) => ({
  ...draft,
  steps: [draft.base.step, stepOf(draft)],
  at: 1,
  gesture: null,
  note: null,
});

/**
 * Finds its take among these, under whatever name that now has. A take that has a row goes before one left behind.
 * @type {(draft: Draft, takes: Summary[]) => Draft}
 */
export function followingItsTake(draft, takes) {
  const same = takes.filter((take) => isFor(draft, take));
  const renamed = performedAlike(draft.take, takes).filter((take) => !draft.twins.includes(stemOf(take)));
  const found = [...same, ...renamed];
  const take = found.find((each) => !each.stray) ?? found[0];
  return take ? { ...draft, take, twins: [...new Set([...draft.twins, ...twinsOf(take, takes)])] } : draft;
}

/** @type {(draft: Draft, at: number) => Draft} */
export function atStep(draft, at) {
  const step = draft.steps[at];
  return step
    ? { ...draft, at, selected: Math.min(draft.selected, step.track.cues.length - 1), gesture: null, note: null }
    : draft;
}

/**
 * All the moves of one gesture start from the same step.
 * @type {(draft: Draft, gesture: string | null) => number}
 */
export const startOf = (draft, gesture) => (gesture && gesture === draft.gesture ? draft.at - 1 : draft.at);

/** @type {(draft: Draft, step: Step, gesture?: string | null) => Draft} */
export function withStep(draft, step, gesture = null) {
  const from = startOf(draft, gesture);
  if (from === draft.at && areEqual(step, stepOf(draft))) return draft;
  return { ...atStep({ ...draft, steps: [...draft.steps.slice(0, from + 1), step] }, from + 1), gesture };
}

/**
 * After the page itself has written the take, which is now as `step` is. The history stays if its times still hold.
 * @type {(draft: Draft, step: Step, editing: Editing) => Draft}
 */
export function written(draft, step, editing) {
  const isSameCut = editing.origin === draft.base.origin && step.track.duration === draft.base.step.track.duration;
  const rebased = { ...draft, base: { ...editing, step }, hasClash: false };
  return isSameCut ? rebased : atStep({ ...rebased, steps: [step] }, 0);
}

/**
 * After the take has changed on disk, and is still the same performance. The track, the trim and the words are each
 * the draft's if it has changed them, and otherwise the disk's. As with saved corrections, the draft's edits outlast
 * what a bake does. They clash with what a person does.
 * @type {(draft: Draft, theirs: Step, editing: Editing) => Draft}
 */
export function carriedOver(draft, theirs, editing) {
  const { base } = draft;
  /** @param {Step} step */
  const moved = (step) => shifted(step, base.origin - editing.origin, theirs.track.duration);
  const was = moved(base.step);
  const steps = draft.steps.map(moved).map((mine) => ({
    track: areEqual(mine.track, was.track) ? theirs.track : mine.track,
    trim: areEqual(mine.trim, was.trim) ? theirs.trim : mine.trim,
    words: mine.words === was.words ? theirs.words : mine.words,
    spans: mine.words === was.words ? theirs.spans : mine.spans,
  }));
  const now = { ...moved(stepOf(draft)), words: wordsOf(draft) };
  /** @param {(step: Step) => unknown} part */
  const isDisputed = (part) =>
    !areEqual(part(now), part(was)) && !areEqual(part(theirs), part(was)) && !areEqual(part(now), part(theirs));
  const isRetyped = base.fixes.words !== editing.fixes.words;
  const hasClash =
    (draft.hasClash && isChanged(draft)) ||
    ((base.by_hand || editing.by_hand || isRetyped) && isDisputed(shapesIn)) ||
    (!areEqual(base.fixes.trim, editing.fixes.trim) && isDisputed((step) => step.trim)) ||
    (isRetyped && isDisputed((step) => step.words));
  return atStep({ ...draft, base: { ...editing, step: theirs }, steps, hasClash }, draft.at);
}

/**
 * A track's visemes, less the silences, which depend on where the take is cut.
 * @param {Step} step
 */
const shapesIn = ({ track }) =>
  track.cues.filter(([, viseme]) => viseme !== "sil").map(([time, ...shape]) => [time.toFixed(3), ...shape]);

/**
 * The same step, in a take that starts `by` seconds earlier in its recording.
 * @type {(step: Step, by: number, duration: number) => Step}
 */
function shifted(step, by, duration) {
  const { track } = step;
  if (!by && duration === track.duration) return step;
  /** @param {number} time */
  const later = (time) => Math.round((time + by) * 1e6) / 1e6;
  /** @param {number} time */
  const isInside = (time) => time >= 0 && time <= duration;
  /** @type {(curve: [number, number][]) => [number, number][]} */
  const along = (curve) =>
    curve.filter(([time]) => isInside(later(time))).map(([time, weight]) => [later(time), weight]);
  /** @type {Cue[]} */
  const cues = track.cues.map(([time, viseme, strength]) => [later(time), viseme, strength]);
  const inside = cues.filter(([time]) => time > 0 && time <= duration);
  const opening = cues.findLast(([time]) => time <= 0) ?? (inside[0]?.[1] === "sil" ? inside.shift() : undefined);
  const [, viseme, strength] = opening ?? [0, "sil", 1];
  return {
    ...step,
    trim: [later(step.trim[0]), later(step.trim[1])],
    spans: step.spans.map(([from, to, word]) => [later(from), later(to), word]),
    track: {
      duration,
      cues: [[0, viseme, strength], ...inside],
      jaw: along(track.jaw),
      stresses: along(track.stresses),
      blinks: track.blinks.map(later).filter(isInside),
    },
  };
}
