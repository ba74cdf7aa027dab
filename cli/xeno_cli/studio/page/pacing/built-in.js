// Draws the built-in triggers, under the project's own. A row of the project's own changes one, or turns it off.

import { classes, html } from "studio/dom.js";
import { addRow, reveal } from "studio/pacing/editing.js";
import { textOf } from "studio/pacing/sheet.js";
import { state } from "studio/store.js";
import { button } from "studio/widgets.js";

/** @import { BuiltIn } from "studio/pacing/types.js" */

const COLUMNS = ["On", "Speaker", "Category", "To"];

/** @param {BuiltIn[]} triggers */
export const builtInTriggers = (triggers) =>
  html(
    "details",
    { id: "built-in" },
    html("summary", {}, `Built-in triggers: ${triggers.length}`),
    html(
      "table",
      {},
      html(
        "thead",
        {},
        html(
          "tr",
          {},
          [...COLUMNS, ""].map((title) => html("th", { scope: "col" }, title)),
        ),
      ),
      triggers.map(rows),
    ),
  );

/** @param {BuiltIn} trigger */
const rows = (trigger) =>
  html(
    "tbody",
    { class: classes(trigger.replaced !== null && "replaced") },
    html(
      "tr",
      {},
      COLUMNS.map((column) => html("td", {}, trigger.cells[column])),
      html("td", {}, actions(trigger)),
    ),
    html("tr", {}, html("td", { class: "muted", colspan: COLUMNS.length + 1 }, trigger.meaning)),
  );

/** @param {BuiltIn} trigger */
function actions({ cells, replaced }) {
  if (replaced) {
    const label = `${replaced.is_off ? "Turned off" : "Changed"} by row ${replaced.row}`;
    return button(label, () => reveal("triggers", replaced.row, "On"), { class: "link" });
  }
  const off = { On: cells.On, Category: cells.Category };
  return [
    button("Change", () => takeOver(cells, "Speaker"), { class: "link", "aria-label": `Change ${cells.On}` }),
    button("Turn off", () => takeOver(off, "On"), { class: "link", "aria-label": `Turn off ${cells.On}` }),
  ];
}

/**
 * `replaced` comes with the figures, so the row may be there already.
 * @type {(cells: Record<string, string>, columnToType: string) => void}
 */
function takeOver(cells, columnToType) {
  const there = state.pacing.sheets?.triggers.rows.find((row) =>
    ["On", "Category"].every((column) => textOf(row, column) === cells[column]),
  );
  if (there) reveal("triggers", there.number, "Speaker");
  else addRow("triggers", cells, columnToType);
}
