// The rules as the page has them: read from disk, edited, and saved.

import { focusOn } from "studio/dom.js";
import { discarded, editsOf, hasClashes, merged } from "studio/pacing/sheet.js";
import { isOpen, languages, project } from "studio/project.js";
import { keepAnswered } from "studio/questions.js";
import { asRefusal, get, post, READ_ONLY, Refusal } from "studio/server.js";
import { memo, state, update, watch } from "studio/store.js";

/** @import { Sheet } from "studio/pacing/types.js" */

const tableQuestion = keepAnswered("table", {
  isWanted: () => (isOpen("pacing") || isOpen("fight")) && !state.pacing.isSaving,
  details: () => [state.app.revision],
  ask: () => get("rules"),
});

watch(() => {
  const [table, { sheet }] = [state.answers.table.value, state.pacing];
  if (table && table.version !== sheet?.version) update("pacing", { sheet: merged(sheet, table) });
});

/** @param {Sheet | null} sheet */
export const editedFields = (sheet) => ({ version: sheet?.version ?? "", edits: sheet ? editsOf(sheet) : [] });

/** @type {(sheet: Sheet | null) => string} */
const markOf = memo((sheet) => JSON.stringify(editedFields(sheet)));

/** A text that differs whenever the table does, on disk or by an edit. */
export const tableMark = () => markOf(state.pacing.sheet);

export const isEdited = () => editedFields(state.pacing.sheet).edits.length > 0;

/** Like `tableMark`, but empty if there are no edits. */
export const pendingEdits = () => (isEdited() ? tableMark() : "");

/**
 * Asks about the rules as they are edited. If the file has changed meanwhile, it is read again, and the question with it.
 * @type {(route: string, content: object) => Promise<any>}
 */
export async function postWithEdits(route, content) {
  try {
    return await post(route, { ...editedFields(state.pacing.sheet), ...content }, languages());
  } catch (error) {
    if (error instanceof Refusal && error.isConflict) tableQuestion.askAgain();
    throw error;
  }
}

/** @param {(sheet: Sheet) => Sheet} change */
export function changeSheet(change) {
  const { sheet, isSaving } = state.pacing;
  if (sheet && !isSaving) update("pacing", { sheet: change(sheet) });
}

/** @type {(number: number, column: string) => void} */
export function reveal(number, column) {
  const selector = `#rules input[data-row="${number}"][data-column="${column}"]`;
  focusOn(selector);
  queueMicrotask(() => document.querySelector(selector)?.scrollIntoView({ block: "center", inline: "nearest" }));
}

export const discard = () => confirm("Discard your edits to the rules?") && changeSheet(discarded);

/** What has been saved on disk meanwhile is merged in first. */
export async function save() {
  if (state.pacing.isSaving || !isEdited()) return;
  update("pacing", { isSaving: true, saveNote: null });
  try {
    if (project().read_only) throw new Refusal(READ_ONLY);
    const table = await get("rules");
    const sheet = merged(state.pacing.sheet, table);
    tableQuestion.put(table);
    update("pacing", { sheet });
    if (hasClashes(sheet)) throw new Refusal("The same cells have changed on disk. Choose whose to keep.");
    const saved = await post("rules", editedFields(sheet));
    tableQuestion.put(saved);
    update("pacing", { sheet: merged(discarded(sheet), saved) });
    update("pacing", { saveNote: { text: `Saved ${saved.file}.`, about: circumstances() } });
  } catch (error) {
    update("pacing", {
      saveNote: { text: `Not saved. ${asRefusal(error).message}`, isError: true, about: circumstances() },
    });
  }
  update("pacing", { isSaving: false });
}

const circumstances = () =>
  [tableMark(), state.pacing.sheet && hasClashes(state.pacing.sheet), state.app.isStopped].join();

// What came of a save is no longer true once the table has changed, its clashes have been settled, or the studio
// has come back.
watch(() => {
  if (state.pacing.saveNote && state.pacing.saveNote.about !== circumstances()) update("pacing", { saveNote: null });
});
