// Follows the project on disk.

import { keepAnswered } from "studio/questions.js";
import { get, REPORT } from "studio/server.js";
import { state, update, watch } from "studio/store.js";

/** @import { AppState, Project } from "studio/types.js" */

const LOOK_EVERY = 500; // milliseconds

/** @type {Project} */
const NO_PROJECT = {
  key: "",
  name: "",
  read_only: true,
  language: "",
  locales: [],
  rigs: ["vrm"],
  sources: [],
  usual_sources: { fight: "", pacing: "" },
  max_upload: 0,
};

export const project = () => state.answers.project.value ?? NO_PROJECT;

/** The query by which the server knows the chosen languages. */
export const languages = () => ({ voice: state.app.voice, text: state.app.text });

/** @type {(view: AppState["view"]) => boolean} */
export const isOpen = (view) =>
  state.app.view === view && (Boolean(REPORT) || (state.app.projectKey !== "" && !isAnotherProject()));

/** The studio was stopped, and started again for another project than the one whose edits the page holds. */
export const isAnotherProject = () => state.app.projectKey !== "" && state.app.projectKey !== project().key;

/**
 * The one that was chosen, while the project still has it.
 * @param {"fight" | "pacing"} view
 */
export function sourceFor(view) {
  const { sources, usual_sources: usual } = project();
  return [state[view].source, usual[view]].find((name) => sources.includes(name)) ?? sources[0] ?? "";
}

export const projectQuestion = keepAnswered("project", {
  isWanted: () => state.app.revision !== "",
  details: () => [state.app.revision],
  ask: () => get("project"),
});

watch(() => {
  const { value } = state.answers.project;
  if (!value || isAnotherProject()) return;
  if (!value.locales.includes(state.app.voice)) update("app", { voice: "" });
  if (![value.language, ...value.locales].includes(state.app.text)) update("app", { text: "" });
});

/** It asks, and holds no line open, since a browser has only six for all its tabs. */
export async function followProject() {
  if (!document.hidden || !state.app.revision) {
    try {
      update("app", { revision: (await get("revision")).revision, isStopped: false });
    } catch {
      update("app", { isStopped: true });
    }
  }
  setTimeout(followProject, LOOK_EVERY);
}
