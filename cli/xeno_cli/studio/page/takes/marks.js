// Rejecting a take, and marking it as reviewed.

import { project } from "studio/project.js";
import { asRefusal, post, READ_ONLY } from "studio/server.js";
import { memo, state, update, watch } from "studio/store.js";
import { current, dubs, entries, hold, languagesQuestion, listingQuestion, moveChoice } from "studio/takes/listing.js";

/** @import { Summary } from "studio/takes/types.js" */
/** @import { Note } from "studio/types.js" */

const NOTE_LASTS = 4000; // milliseconds
const MARKS = {
  rejected: { route: "reject", on: "is rejected: kept, but it never plays or exports", off: "is restored" },
  reviewed: { route: "review", on: "is reviewed, until its sound changes", off: "is no longer marked as reviewed" },
};

let queue = Promise.resolve();

/** @type {(take: Summary, mark: keyof MARKS, from: (wasOn: boolean) => boolean) => void} */
function setMark({ id, take: name }, mark, from) {
  if (!name) return update("takes", { note: null });
  if (project().read_only) return update("takes", { note: { text: READ_ONLY, isError: true } });
  const { route, on, off } = MARKS[mark];
  queue = queue.then(async () => {
    const isOn = from([...entries(), ...dubs()].some((take) => take.id === id && take[mark]));
    try {
      await post(route, isOn, { id });
      showAtOnce(id, { [mark]: isOn });
      update("takes", { note: { text: `${name} ${isOn ? on : off}.` } });
    } catch (error) {
      update("takes", { note: { text: `${name} is not changed: ${asRefusal(error).message}`, isError: true } });
    }
  });
}

/**
 * A large project takes seconds to list again, and the next key may come sooner.
 * @type {(id: string, changes: Partial<Summary>) => void}
 */
function showAtOnce(id, changes) {
  /** @param {Summary[]} takes */
  const changed = (takes) => takes.map((take) => (take.id === id ? { ...take, ...changes } : take));
  const { listing, languages } = state.answers;
  if (listing.value) listingQuestion.put({ ...listing.value, takes: changed(listing.value.takes) });
  if (languages.value) languagesQuestion.put(languages.value.map((each) => ({ ...each, takes: changed(each.takes) })));
}

export function toggleRejected() {
  const take = current();
  hold();
  if (take) setMark(take, "rejected", (wasOn) => !wasOn);
}

/** It always moves on, so that one key takes a reviewer down the list. */
export function markReviewed() {
  const take = current();
  if (!take) return;
  if (!take.reviewed) setMark(take, "reviewed", () => true);
  moveChoice(1);
  if (current()?.id === take.id) hold();
}

export function unmarkReviewed() {
  const take = current();
  hold();
  if (take?.reviewed) setMark(take, "reviewed", () => false);
}

// What went well is said for a moment, and what went wrong until the next mark.
const letFade = memo((/** @type {Note | null} */ note) => {
  if (note && !note.isError) setTimeout(() => state.takes.note === note && update("takes", { note: null }), NOTE_LASTS);
});
watch(() => letFade(state.takes.note));
