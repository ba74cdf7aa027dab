// What outlasts a reload. A tab keeps its place and its edits to the tables, and the browser keeps the edits to takes.

import { newId } from "studio/numbers.js";
import { project } from "studio/project.js";
import { memo, state, update, watch } from "studio/store.js";
import { isChanged, stepOf, withoutHistory } from "studio/takes/draft.js";

/** @import { Draft } from "studio/takes/types.js" */

const placeKey = () => `xeno-voice place 1 ${state.app.projectKey}`;
const draftPrefix = () => `xeno-voice draft 1 ${state.app.projectKey} `;

function keepPlace() {
  const { app, takes, editor, fight, pacing } = state;
  const place = {
    app: { voice: app.voice, text: app.text, theme: app.theme },
    takes: { filters: takes.filters, chosen: takes.chosen },
    editor: { rig: editor.rig, isFaceLarge: editor.isFaceLarge },
    fight: { ...fight, isPlaying: false, note: null },
    pacing: { ...pacing, isSaving: false, saveNote: null, newLines: {}, search: null, tuneNote: null },
  };
  sessionStorage.setItem(placeKey(), JSON.stringify(place));
}

/**
 * For each draft, the entry of the storage that this tab last read or wrote, and the work that was in it.
 * @type {Map<string, { name: string, text: string | null, work: string }>}
 */
const entries = new Map();

/** @param {Draft} draft */
const workIn = (draft) =>
  JSON.stringify([draft.take.id, draft.base.version, stepOf(draft), draft.typed, draft.hasClash]);

/** An entry that another tab has written to since is that tab's, and is neither replaced nor removed. */
const keepDrafts = memo((/** @type {Draft[]} */ all) => {
  const drafts = all.filter(isChanged);
  for (const [key, { name, text }] of entries) {
    if (drafts.some((draft) => draft.key === key)) continue;
    if (localStorage.getItem(name) === text) localStorage.removeItem(name);
    entries.delete(key);
  }
  for (const draft of drafts) {
    const [old, work] = [entries.get(draft.key), workIn(draft)];
    if (old?.work === work) continue;
    const name = old && localStorage.getItem(old.name) === old.text ? old.name : draftPrefix() + newId();
    const text = JSON.stringify(withoutHistory(draft));
    entries.set(draft.key, { name, text, work });
    localStorage.setItem(name, text);
  }
});

function restore() {
  const place = JSON.parse(sessionStorage.getItem(placeKey()) ?? "{}");
  for (const part of /** @type {const} */ (["app", "takes", "editor", "fight", "pacing"]))
    update(part, place[part] ?? {});
  const names = Object.keys(localStorage).filter((name) => name.startsWith(draftPrefix()));
  const drafts = names.map((name) => {
    const text = localStorage.getItem(name);
    /** @type {Draft} */
    const draft = { ...JSON.parse(text ?? ""), key: newId() };
    entries.set(draft.key, { name, text, work: workIn(draft) });
    return draft;
  });
  update("editor", { drafts });
}

/**
 * A browser's storage may be full, or turned off.
 * @param {() => void} work
 */
function withStorage(work) {
  try {
    work();
  } catch {
    update("editor", { isUnkept: true });
  }
}

watch(() => {
  const { key, read_only: isReadOnly } = project();
  if (key && !state.app.projectKey) {
    update("app", { projectKey: key });
    withStorage(restore);
  } else if (key && !isReadOnly) withStorage(() => keepDrafts(state.editor.drafts));
});

addEventListener("pagehide", () => {
  if (state.app.projectKey) withStorage(keepPlace);
});
