// What can be done to the open take's draft. The server works out each change to a track, and writes nothing.

import { clamp } from "studio/numbers.js";
import { asRefusal, post, Refusal } from "studio/server.js";
import { state, update } from "studio/store.js";
import { atStep, cueAt, endOfCue, startOf, stepOf, withStep } from "studio/takes/draft.js";
import { openDraft, revise } from "studio/takes/drafts.js";
import { hold } from "studio/takes/listing.js";
import { scrub, whole } from "studio/takes/playback.js";
import { failure } from "studio/widgets.js";

/** @import { Draft, Edit, Track } from "studio/takes/types.js" */

/**
 * A draft as it now is, and the way to change it.
 * @typedef {{ now(): Draft, set(draft: Draft): void }} Turn
 */

let queue = Promise.resolve();

/**
 * Work is done in the order that it was asked for, so that quick keys all count. It is done to the draft that was open
 * then, even if another take has been chosen since.
 * @param {(turn: Turn) => unknown} work
 */
export function inTurn(work) {
  const key = openDraft()?.key;
  if (!key) return;
  hold();
  /** @type {Turn} */
  const turn = {
    now() {
      const draft = state.editor.drafts.find((each) => each.key === key);
      if (!draft) throw new Refusal("Those edits have been discarded.");
      return draft;
    },
    set: (draft) => revise(key, () => draft),
  };
  update("editor", { pending: state.editor.pending + 1 });
  queue = queue.then(async () => {
    try {
      await work(turn);
    } catch (error) {
      revise(key, (draft) => ({ ...draft, note: failure(asRefusal(error)) }));
    }
    update("editor", { pending: state.editor.pending - 1 });
  });
}

/** @param {(draft: Draft) => Draft} change */
const changeDraft = (change) => inTurn(({ now, set }) => set(change(now())));

/** @type {{ gesture: string | null }} */
let latest = { gesture: null };

/**
 * @param {(track: Track, selected: number) => Edit | undefined} describe
 * @param {{ gesture?: string, select?: (track: Track, selected: number) => number }} options
 */
function editTrack(describe, { gesture, select = (_, selected) => selected } = {}) {
  const mine = (latest = { gesture: gesture ?? null });
  inTurn(async ({ now, set }) => {
    if (gesture && mine !== latest && latest.gesture === gesture) return; // the drag has moved on
    for (;;) {
      const before = now();
      const step = before.steps[startOf(before, mine.gesture)];
      const edit = describe(step.track, before.selected);
      if (!edit) return;
      const { track } = await post("edit", { track: step.track, edit });
      if (now().steps !== before.steps) continue; // the take has changed on disk meanwhile
      return set({ ...withStep(now(), { ...step, track }, mine.gesture), selected: select(track, before.selected) });
    }
  });
}

/** @param {string} viseme */
export const changeViseme = (viseme) =>
  editTrack((track, index) => track.cues[index] && { do: "change", index, viseme });

/** @type {(strength: number, gesture: string) => void} */
export const setStrength = (strength, gesture) =>
  editTrack((track, index) => track.cues[index] && { do: "strength", index, strength }, { gesture });

/** @param {number} by */
export const strengthen = (by) =>
  editTrack((track, index) => {
    const cue = track.cues[index];
    return cue && { do: "strength", index, strength: clamp(Math.round(100 * (cue[2] + by)) / 100, 0, 1) };
  });

/** @type {(index: number, time: number, gesture: string) => void} */
export const moveEdge = (index, time, gesture) => editTrack(() => ({ do: "move", index, time }), { gesture });

/**
 * @param {0 | 1} side the chosen viseme's start, or its end
 * @param {number} by
 */
export const nudge = (side, by) =>
  editTrack((track, selected) => {
    const cue = selected < 0 ? undefined : track.cues[selected + side];
    return cue && { do: "move", index: selected + side, time: cue[0] + by };
  });

export const addViseme = (time = state.editor.time) =>
  editTrack(() => ({ do: "add", time }), { select: (track) => Math.max(0, cueAt(track, time)) });

export const removeViseme = () =>
  editTrack((track, index) => track.cues[index] && { do: "remove", index }, {
    select: (_, index) => Math.max(0, index - 1),
  });

/** @type {(side: number, time: number, gesture?: string) => void} */
export function trimTo(side, time, gesture) {
  const [first, last] = whole();
  changeDraft((draft) => {
    if (!draft.base.trimmable) throw new Refusal("This take has no recording to be trimmed from.");
    const [step, least, to] = [stepOf(draft), draft.base.shortest + 0.002, Math.round(time * 1000) / 1000];
    const [start, end] = step.trim;
    return withStep(
      draft,
      { ...step, trim: side ? [start, clamp(to, start + least, last)] : [clamp(to, first, end - least), end] },
      gesture,
    );
  });
}

/** @param {(draft: Draft) => number} pick */
function selectBy(pick) {
  inTurn(({ now, set }) => {
    const { track } = stepOf(now());
    const selected = Math.min(Math.max(0, pick(now())), track.cues.length - 1);
    set({ ...now(), selected });
    const isOpen = openDraft()?.key === now().key;
    if (selected >= 0 && isOpen && !state.editor.isPlaying)
      scrub((track.cues[selected][0] + endOfCue(track, selected)) / 2);
  });
}

/** @param {number} index */
export const selectViseme = (index) => selectBy(() => index);

/** @param {number} by */
export const selectNext = (by) =>
  selectBy((draft) => (draft.selected < 0 ? cueAt(stepOf(draft).track, state.editor.time) : draft.selected + by));

/**
 * An edge belongs to both of its visemes, so the one before it stays chosen if it was.
 * @param {number} index
 */
export const selectEdge = (index) =>
  changeDraft((draft) => (draft.selected === index - 1 ? draft : { ...draft, selected: index }));

export const selectNone = () => changeDraft((draft) => ({ ...draft, selected: -1 }));
export const undo = () => changeDraft((draft) => atStep(draft, draft.at - 1));
export const redo = () => changeDraft((draft) => atStep(draft, draft.at + 1));

/** It is a step like any other, so that it can be undone. */
export const discard = () =>
  changeDraft((draft) => ({ ...withStep(draft, draft.base.step), typed: null, hasClash: false, note: null }));
export const keepMine = () => changeDraft((draft) => ({ ...draft, hasClash: false, note: null }));

/** @param {string | null} typed */
export function typeWords(typed) {
  const draft = openDraft();
  hold();
  if (draft) revise(draft.key, (old) => ({ ...old, typed, note: null }));
}
