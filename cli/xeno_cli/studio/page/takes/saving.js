// Writes the open take's draft to the project.

import { project } from "studio/project.js";
import { get, post, READ_ONLY, Refusal } from "studio/server.js";
import { carriedOver, hasNewTrack, isChanged, isFor, stepOf, withStep, wordsOf, written } from "studio/takes/draft.js";
import { detailQuestion, openDraft } from "studio/takes/drafts.js";
import { inTurn } from "studio/takes/editing.js";
import { listingQuestion } from "studio/takes/listing.js";
import { capitalised } from "studio/text.js";

/** @import { Turn } from "studio/takes/editing.js" */
/** @import { Detail, Draft, Editing } from "studio/takes/types.js" */
/** @import { Note } from "studio/types.js" */

/**
 * Whether the track is someone's work, saved or not, which keying would replace.
 * @param {Draft} draft
 */
const hasHandWork = (draft) => hasNewTrack(draft) || draft.base.by_hand;

/** @param {Draft} draft */
function checkWritable(draft) {
  if (project().read_only) throw new Refusal(`Not saved. ${READ_ONLY}`);
  if (draft.hasClash && isChanged(draft)) throw new Refusal("Not saved. Choose whose corrections to keep.");
}

/**
 * @param {Turn} turn
 * @param {string} route
 * @param {unknown} content
 * @param {(draft: Draft, detail: Detail) => Draft} finish
 */
async function write({ now, set }, route, content, finish) {
  const sent = now();
  set({ ...sent, note: { text: "Saving…" } });
  /** @type {Detail & { editing: Editing }} */
  const detail = await post(route, content, { id: sent.take.id, version: sent.base.version });
  if (openDraft()?.key === sent.key) {
    detailQuestion.put(detail);
  }
  const typed = now().typed === sent.typed ? null : now().typed;
  set(finish({ ...written(now(), detail.step, detail.editing), take: detail.summary, typed }, detail));
  listingQuestion.askAgain();
}

/**
 * Whether the take has changed on disk in a way that the draft has now been carried over.
 * @param {Turn} turn
 */
async function catchUp({ now, set }) {
  /** @type {Detail} */
  const detail = await get("take", { id: now().take.id });
  if (!detail.editing || !isFor(now(), detail.summary)) return false;
  if (openDraft()?.key === now().key) detailQuestion.put(detail);
  if (detail.editing.version !== now().base.version) set(carriedOver(now(), detail.step, detail.editing));
  return true;
}

/** @param {Turn} turn */
async function saveDraft(turn) {
  const draft = turn.now();
  checkWritable(draft);
  if (!isChanged(draft)) return turn.set({ ...draft, note: { text: "There is nothing to save." } });
  const [{ track, trim }, words] = [stepOf(draft), wordsOf(draft)];
  const hasNewWords = words !== draft.base.step.words;

  /** @type {(detail: Detail) => Note} */
  const noteOn = (detail) => {
    if (hasNewWords && !hasHandWork(draft)) return keyedNote(detail);
    if (hasNewWords)
      return { text: "Saved, with the words and your own visemes. Key again makes the visemes from the words." };
    return { text: "Saved. Later bakes keep the correction." };
  };
  try {
    await write(turn, "save", { track, trim, words: hasNewWords ? words : null }, (saved, detail) => ({
      ...saved,
      steps: saved.steps.with(saved.at, detail.step),
      gesture: null,
      note: noteOn(detail),
      selected: Math.min(saved.selected, detail.step.track.cues.length - 1),
    }));
  } catch (error) {
    const mayTryAgain = error instanceof Refusal && error.isConflict && (await catchUp(turn));
    if (!mayTryAgain || turn.now().base.version === draft.base.version) throw error;
    await saveDraft(turn);
  }
}

export const save = () => inTurn(saveDraft);

export const keyAgain = () =>
  inTurn(async (turn) => {
    const draft = turn.now();
    checkWritable(draft);
    const question = `Keying again replaces the visemes of ${draft.take.take}, which have been corrected by hand. Go on?`;
    if (hasHandWork(draft) && !confirm(question)) return;
    await write(turn, "retype", wordsOf(draft), (keyed, detail) => ({
      ...withStep(keyed, { ...detail.step, trim: stepOf(keyed).trim }),
      note: keyedNote(detail),
    }));
  });

export const revert = () =>
  inTurn(async (turn) => {
    checkWritable(turn.now());
    if (!confirm("Put this take back as the bake makes it?")) return;
    await write(turn, "revert", null, (reverted, detail) => ({
      ...withStep(reverted, detail.step),
      note: { text: "The take is back as it was baked." },
    }));
  });

/**
 * Says what the mouth now follows, which need not be the words.
 * @type {(detail: Detail) => Note}
 */
function keyedNote({ summary: { problems }, report, step }) {
  const trouble = problems.off_script ?? problems.no_language ?? problems.unread_word;
  if (trouble) return { text: `The words are saved. ${capitalised(trouble)}.`, isError: true };
  if (report.keyed_by === "words") return { text: "Saved, and keyed to those words." };
  if (!step.words) return { text: "Saved, and keyed from the sound alone." };
  return {
    text: `The words are saved. The take is keyed by ${report.keyed_by === "sound" ? "its sound alone" : "them in part"}.`,
  };
}
