// Keeps the figures of the edited tables up to date.

import { newId } from "studio/numbers.js";
import { postWithEdits, tableMark } from "studio/pacing/editing.js";
import { isOpen, sourceFor } from "studio/project.js";
import { keepAnswered } from "studio/questions.js";
import { state } from "studio/store.js";

const PAGE = newId();
const TYPING_PAUSE = 350; // milliseconds

export const source = () => sourceFor("pacing");
export const runsFields = () => ({ source: source(), runs: parseFloat(state.pacing.runs) });

/** The server gives up this page's earlier questions when one with a later ticket comes. */
let ticket = 0;

/** @param {boolean} advice */
const measure = (advice) =>
  postWithEdits("pace", {
    ...runsFields(),
    playthrough: state.pacing.isPlaythrough,
    advice,
    page: PAGE,
    ticket: ++ticket,
  });

keepAnswered("pace", {
  isWanted: () => isOpen("pacing") && state.pacing.sheets !== null,
  subject: () => [source(), state.pacing.runs, state.pacing.isPlaythrough],
  // Asking again as a search begins stops the advice, which would slow it.
  details: () => [state.app.revision, state.app.voice, state.app.text, tableMark(), state.pacing.search !== null],
  ask: () => measure(false),
  pause: TYPING_PAUSE,
});

// Advice has to be tried, which is slow, so it comes after the figures.
keepAnswered("advice", {
  isWanted() {
    const { value, error, isWaiting } = state.answers.pace;
    return (
      isOpen("pacing") &&
      !error &&
      !isWaiting &&
      !state.pacing.search &&
      Boolean(value?.reports.at(-1)?.findings.length)
    );
  },
  subject: () => [state.answers.pace],
  ask: () => measure(true),
});

/** After an edit that cannot be read, they are the figures from before it. */
export function currentPace() {
  const { value, error } = state.answers.pace;
  return !error || error.place !== undefined || error.isConflict ? value : null;
}
