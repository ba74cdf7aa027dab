// What outlasts a reload. A tab keeps its place and its edits to the rules, and the browser keeps the edits to takes.

import { project } from "studio/project.js";
import { state, update, watch } from "studio/store.js";
import { isChanged, withoutHistory } from "studio/takes/draft.js";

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
 * The drafts as they were last stored. Each has an entry of its own, so that two tabs do not write over each other's.
 * @type {Map<string, Draft>}
 */
let stored = new Map();

function keepDrafts() {
  const before = stored;
  stored = new Map(state.editor.drafts.filter(isChanged).map((draft) => [draft.key, draft]));
  for (const key of before.keys()) if (!stored.has(key)) localStorage.removeItem(draftPrefix() + key);
  for (const [key, draft] of stored) {
    if (before.get(key) !== draft) localStorage.setItem(draftPrefix() + key, JSON.stringify(withoutHistory(draft)));
  }
}

function restore() {
  const place = JSON.parse(sessionStorage.getItem(placeKey()) ?? "{}");
  for (const part of /** @type {const} */ (["app", "takes", "editor", "fight", "pacing"]))
    update(part, place[part] ?? {});
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(draftPrefix()));
  /** @type {Draft[]} */
  const drafts = keys.map((key) => JSON.parse(localStorage[key]));
  stored = new Map(drafts.map((draft) => [draft.key, draft]));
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

let isReloading = false;

watch(() => {
  const { key, read_only: isReadOnly } = project();
  if (!key || isReloading) return;
  if (!state.app.projectKey) {
    update("app", { projectKey: key });
    withStorage(restore);
  } else if (key !== state.app.projectKey) {
    isReloading = true; // another project is now served at this address
    location.reload();
  } else if (!isReadOnly) withStorage(keepDrafts);
});

addEventListener("pagehide", () => {
  if (state.app.projectKey) withStorage(keepPlace);
});
