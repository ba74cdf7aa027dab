// Counts the edits that are not on disk, and leads to each.

import { html } from "studio/dom.js";
import { editedSheets, show } from "studio/pacing/editing.js";
import { editsOf } from "studio/pacing/sheet.js";
import { project } from "studio/project.js";
import { state, update } from "studio/store.js";
import { isChanged, isFor } from "studio/takes/draft.js";
import { forget } from "studio/takes/drafts.js";
import { goTo } from "studio/takes/listing.js";
import { counted, dotted, phrase } from "studio/text.js";
import { button } from "studio/widgets.js";

/** @import { Sheet } from "studio/pacing/types.js" */
/** @import { Draft } from "studio/takes/types.js" */

const changedDrafts = () => state.editor.drafts.filter(isChanged);
const editedCells = () => editedSheets().flatMap(editsOf).length;

export const hasUnsavedWork = () =>
  !project().read_only && changedDrafts().length + editedCells() + state.editor.pending > 0;

export function unsavedMenu() {
  const [drafts, cells] = [changedDrafts(), editedCells()];
  const counts = [drafts.length && counted(drafts.length, "take"), cells && counted(cells, "cell")].filter(Boolean);
  if (!counts.length) return null;
  return html(
    "div",
    {},
    html("button", { id: "unsaved", popovertarget: "unsaved-list" }, `Unsaved: ${counts.join(", ")}`),
    html(
      "ul",
      { id: "unsaved-list", class: "card", popover: "" },
      drafts.map(draftItem),
      editedSheets().map(sheetItem),
      state.editor.isUnkept &&
        html("li", { class: "error" }, "This browser cannot store your edits, so save before you reload."),
    ),
  );
}

/** @param {Sheet} sheet */
function sheetItem(sheet) {
  function goToTable() {
    show(sheet.name);
    open("pacing");
  }
  return html(
    "li",
    {},
    button(`${counted(editsOf(sheet).length, "cell")} of ${sheet.file}`, goToTable, { class: "link" }),
  );
}

/** @param {Draft} draft */
function draftItem(draft) {
  const { take } = draft;
  const listing = state.answers.listing.value;
  const isGone = listing?.voice === take.locale && !listing.takes.some((other) => isFor(draft, other));
  const name = dotted(phrase(take.subtitle, take.language), take.take);
  function goToTake() {
    update("app", { voice: take.locale });
    goTo(take);
    open("takes");
  }
  return html(
    "li",
    {},
    isGone
      ? html(
          "span",
          {},
          name,
          html("small", {}, "This take has been removed, or recorded again. The edits return if it does."),
        )
      : button(name, goToTake, { class: "link" }),
    button("Discard", () => confirm(`Discard your edits to ${take.take}?`) && forget(draft)),
  );
}

/** @param {string} view */
function open(view) {
  document.getElementById("unsaved-list")?.hidePopover();
  location.hash = view;
}
