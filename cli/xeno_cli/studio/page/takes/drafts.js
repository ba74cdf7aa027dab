// The take that the editor has open, and the draft that belongs to it.

import { isOpen, project } from "studio/project.js";
import { keepAnswered } from "studio/questions.js";
import { get, post, REPORT, Refusal } from "studio/server.js";
import { memo, state, update, watch } from "studio/store.js";
import { carriedOver, followingItsTake, isChanged, isFor, newDraft, stepOf } from "studio/takes/draft.js";
import { current, dubs } from "studio/takes/listing.js";

/** @import { Draft, Listing, Summary } from "studio/takes/types.js" */

/** @type {(listing: Listing | null, others: Summary[]) => Summary[]} */
const together = memo((listing, others) => [
  ...(listing?.takes ?? []),
  ...others.filter((take) => take.locale !== listing?.voice),
]);
const knownTakes = () => together(state.answers.listing.value, dubs());

/** It is null while the current take is on its way, so nothing of another is ever shown or played under its name. */
export function opened() {
  const { value, error } = state.answers.detail;
  return value && !error && value.summary.id === current()?.id ? value : null;
}

/** The open take has none if it cannot be edited. */
export function openDraft() {
  const detail = opened();
  const fitting = detail?.editing ? state.editor.drafts.filter((draft) => isFor(draft, detail.summary)) : [];
  return fitting.find(isChanged) ?? fitting.at(0) ?? null;
}

/** The open take's track, trim and words, with its unsaved edits. */
export function openStep() {
  const draft = openDraft();
  return draft ? stepOf(draft) : (opened()?.step ?? null);
}

/** @type {(key: string, change: (draft: Draft) => Draft) => void} */
export const revise = (key, change) =>
  update("editor", { drafts: state.editor.drafts.map((draft) => (draft.key === key ? change(draft) : draft)) });

/** @param {Draft} draft */
export const forget = (draft) =>
  update("editor", { drafts: state.editor.drafts.filter(({ key }) => key !== draft.key) });

export const rig = () => (project().rigs.includes(state.editor.rig) ? state.editor.rig : "vrm");

// A draft follows its take to a new name. This comes first, so that the take is never opened without its draft.
const followTakes = memo((/** @type {Summary[]} */ takes) => {
  const changed = state.editor.drafts.filter(isChanged).map((draft) => followingItsTake(draft, takes));
  const others = state.editor.drafts.filter(
    (draft) => !isChanged(draft) && !changed.some((own) => isFor(draft, own.take)),
  );
  update("editor", { drafts: [...changed, ...others] });
});
watch(() => followTakes(knownTakes()));

export const detailQuestion = keepAnswered("detail", {
  isWanted: () => isOpen("takes") && Boolean(current()?.take),
  subject: () => [current()?.id],
  details: () => [state.app.revision],
  async ask() {
    const id = current()?.id ?? "";
    if (!REPORT) return get("take", { id });
    if (!REPORT.details[id]) throw new Refusal("This report holds the sound of the most doubtful takes only.");
    return REPORT.details[id];
  },
});

// The open take has a draft, which starts from what is on disk.
watch(() => {
  const [detail, draft] = [opened(), openDraft()];
  if (!detail?.editing) return;
  const { editing, summary, step } = detail;
  if (!draft) update("editor", { drafts: [...state.editor.drafts, newDraft(detail, editing, knownTakes())] });
  else if (draft.base.version !== editing.version || draft.base.step.words !== step.words) {
    // A change on disk may be the page's own write, whose answer is still on its way and keeps the history.
    if (!state.editor.pending) revise(draft.key, (old) => carriedOver(old, step, editing));
  } else if (draft.take.id !== summary.id) revise(draft.key, (old) => ({ ...old, take: summary }));
});

// What went well is not said again to someone who comes back to the take. What went wrong waits for them.
const dropGoodNews = memo((/** @type {string | undefined} */ _id) =>
  update("editor", {
    drafts: state.editor.drafts.map((draft) => (draft.note && !draft.note.isError ? { ...draft, note: null } : draft)),
  }),
);
watch(() => dropGoodNews(current()?.id));

keepAnswered("motion", {
  isWanted: () => isOpen("takes") && Boolean(opened()),
  subject: () => [opened()?.summary.id, opened()?.sound, rig()],
  details: () => [openStep()?.track, opened()],
  async ask() {
    const id = current()?.id ?? "";
    return REPORT ? REPORT.motions[id] : post("motion", openStep()?.track, { id, rig: rig() });
  },
});
