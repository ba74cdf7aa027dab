// Tuning from wishes. A proposal goes into the table as edits, so that the figures show all that it does.

import { focusOn } from "studio/dom.js";
import { newId } from "studio/numbers.js";
import { runsFields, source } from "studio/pacing/measuring.js";
import { changeSheet, editedFields, save, tableMark } from "studio/pacing/editing.js";
import { hasProposal, proposed, withProposalKept, withProposalUndone } from "studio/pacing/sheet.js";
import { isOpen, languages, project } from "studio/project.js";
import { keepAnswered } from "studio/questions.js";
import { asRefusal, get, post, Refusal, urlOf } from "studio/server.js";
import { state, update, watch } from "studio/store.js";
import { failure } from "studio/widgets.js";

/** @import { Proposal } from "studio/pacing/types.js" */

const LOOK_EVERY = 250; // milliseconds

keepAnswered("wishes", {
  isWanted: () => isOpen("pacing"),
  details: () => [state.app.revision],
  ask: () => get("wishes"),
});

/** @param {string} text */
const linesOf = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** It searches from the table without the open proposal, which stays until there is another. */
export async function tune() {
  const { sheets, wishes, locks, mayChangePriorities, mayRaiseWaits, setsFileAside } = state.pacing;
  if (!sheets) return;
  const [id, before, searched] = [newId(), tableMark(), source()];
  const request = {
    ...editedFields({ ...sheets, rules: withProposalUndone(sheets.rules) }),
    ...runsFields(),
    wishes: linesOf(wishes),
    locks: linesOf(locks),
    priorities: mayChangePriorities,
    waits: mayRaiseWaits,
    only: setsFileAside,
  };
  update("pacing", {
    search: { id, isCancelled: false, stage: "Starting", done: 0, total: 1, seconds: 0 },
    tuneNote: null,
  });
  focusOn("#tune-cancel");
  followSearch(id).catch(() => {}); // the search's own answer says what went wrong
  try {
    /** @type {Proposal} */
    const proposal = await post("tune", request, { id, ...languages() });
    if (state.pacing.search?.isCancelled) throw new Refusal("cancelled");
    if (tableMark() !== before) throw new Refusal("The table changed during the search. Tune again.");
    changeSheet("rules", (old) => proposed(withProposalUndone(old), proposal.cells));
    update("pacing", { shown: "rules", proposal: { ...proposal, source: searched, about: tableMark() } });
  } catch (error) {
    update("pacing", {
      tuneNote: state.pacing.search?.isCancelled
        ? { text: "Cancelled. Nothing was changed." }
        : failure(asRefusal(error)),
    });
  }
  const hadFocus = document.activeElement?.id === "tune-cancel";
  update("pacing", { search: null });
  if (hadFocus) focusOn("#tune-start");
}

/** @param {string} id */
async function followSearch(id) {
  const began = Date.now();
  for (;;) {
    const progress = await get("tuning", { id });
    const { search } = state.pacing;
    if (search?.id !== id) return;
    update("pacing", { search: { ...search, ...progress, seconds: Math.round((Date.now() - began) / 1000) } });
    await new Promise((wake) => setTimeout(wake, LOOK_EVERY));
  }
}

export function cancel() {
  const { search } = state.pacing;
  if (!search) return;
  update("pacing", { search: { ...search, isCancelled: true } });
  navigator.sendBeacon(urlOf("cancel", { id: search.id }));
}
addEventListener("pagehide", cancel);

export const undoProposal = () => changeSheet("rules", withProposalUndone);
export const closeProposal = () => update("pacing", { proposal: null });
export const acceptProposal = () => (project().read_only ? changeSheet("rules", withProposalKept) : save());

// A proposal is over when the table has none of its cells left: they were undone, saved or discarded.
watch(() => {
  const { proposal, sheets } = state.pacing;
  if (proposal?.cells.length && !(sheets && hasProposal(sheets.rules))) closeProposal();
});
