// Draws the rules, as a table whose every cell can be typed in.

import { classes, focusOn, html } from "studio/dom.js";
import { changeSheet, discard, isEdited, reveal, save } from "studio/pacing/rules.js";
import { keepingMine, nameOf, NAMING, onDisk, takingTheirs, textOf, typed, withNewRow } from "studio/pacing/sheet.js";
import { project } from "studio/project.js";
import { state, update } from "studio/store.js";
import { button, failure, field, noteLine } from "studio/widgets.js";

/** @import { Row, Sheet } from "studio/pacing/types.js" */

const WORDY = [...NAMING, "Channel"];

/** @param {Sheet} sheet */
export function rulesPanel(sheet) {
  const { isSaving, saveNote, scrollTop } = state.pacing;
  const { error, isWaiting } = state.answers.pace;
  const badEdit = error?.place !== undefined && !isWaiting ? error : null;
  const cannotAct = isSaving || !isEdited();
  const doubts = played(sheet)?.doubts ?? [];
  return html(
    "section",
    { id: "rules-panel", "aria-label": "The rules" },
    html(
      "div",
      { class: "toolbar" },
      html(
        "h2",
        { id: "rules-file" },
        sheet.file,
        project().read_only && html("span", { class: "muted" }, " (the sample: try edits, but it cannot be saved)"),
      ),
      button("Add a rule", addRule, { id: "rules-add" }),
      button("Discard edits", discard, { id: "rules-discard", disabled: cannotAct }),
      button("Save", save, { id: "rules-save", class: "primary", disabled: cannotAct, "data-tip": "Ctrl+S" }),
    ),
    noteLine("rules-note", saveNote ?? failure(badEdit)),
    clashes(sheet),
    html(
      "div",
      {
        class: "card scroll",
        scrollTop,
        onscroll: (event) => update("pacing", { scrollTop: event.currentTarget.scrollTop }),
      },
      table(sheet, badEdit?.place ?? ""),
    ),
    html(
      "ul",
      { id: "rules-doubts", "aria-live": "polite" },
      doubts.map(([number, text]) =>
        html(
          "li",
          {},
          button(`Row ${number}: ${text}.`, () => reveal(number, "Category"), { class: "link" }),
        ),
      ),
    ),
    html(
      "p",
      { class: "foot" },
      "A grey value is inherited, and a hatched cell is locked against tuning. Nothing changes on disk until you save.",
    ),
  );
}

/**
 * The latest figures, if their rows are numbered as the sheet's are.
 * @param {Sheet} sheet
 */
function played(sheet) {
  const { value } = state.answers.pace;
  return value?.table.version === sheet.version ? value : null;
}

function addRule() {
  changeSheet(withNewRow);
  reveal(state.pacing.sheet?.rows.at(-1)?.number ?? 0, "Category");
}

/**
 * @param {Sheet} sheet
 * @param {string} badPlace
 */
function table(sheet, badPlace) {
  const { columns, rows } = sheet;
  const inForce = new Map(played(sheet)?.table.rows.map((row) => [row.number, row.effective]));
  const doubtful = new Set(played(sheet)?.doubts.map(([number]) => number));
  const locks = state.answers.wishes.value?.locks ?? [];

  /** @type {(row: Row, column: string, index: number) => import("studio/dom.js").Shape} */
  function cell(row, column, index) {
    const [text, inherited] = [textOf(row, column), (inForce.get(row.number) ?? row.effective)[column] ?? ""];
    const isLocked =
      !NAMING.includes(column) &&
      locks.some((lock) => [null, row.key].includes(lock.rule) && [null, column].includes(lock.column));
    const input = field(text, (now) => changeSheet((old) => typed(old, row.number, column, now)), {
      class: classes(
        column in row.mine && "edited",
        row.clashes.includes(column) && "clash",
        column in row.prior && "proposed",
      ),
      placeholder: inherited,
      spellcheck: "false",
      readonly: state.pacing.isSaving,
      "data-row": row.number,
      "data-column": column,
      "aria-label": `${nameOf(row)} ${column}`,
      "aria-invalid": badPlace === `row ${row.number}, ${column}` || null,
      onkeydown(event) {
        const step = { ArrowDown: 1, Enter: 1, ArrowUp: -1 }[event.key];
        if (!step) return;
        event.preventDefault();
        focusOn(`#rules input[data-row="${rows[index + step]?.number}"][data-column="${column}"]`);
      },
    });
    // The style sheet gives the cell the width of its `data-text`, so that nothing typed in it is cut.
    return html(
      "td",
      { class: classes(WORDY.includes(column) && "words", isLocked && "locked"), "data-text": text || inherited },
      input,
    );
  }

  return html(
    "table",
    { id: "rules" },
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        ["Row", ...columns].map((column) =>
          html("th", { scope: "col", class: classes(WORDY.includes(column) && "words") }, column),
        ),
      ),
    ),
    html(
      "tbody",
      {},
      rows.map((row, index) =>
        html(
          "tr",
          { key: row.id, class: classes(doubtful.has(row.number) && "doubtful") },
          html("th", { scope: "row" }, row.number),
          columns.map((column) => cell(row, column, index)),
        ),
      ),
    ),
  );
}

/** @param {Sheet} sheet */
function clashes({ rows }) {
  const said = rows.flatMap((row) =>
    row.isGone
      ? `${nameOf(row)}, which you edited, was removed on disk.`
      : row.clashes.map(
          (column) =>
            `${nameOf(row)}, ${column} changed on disk to ${onDisk(row, column) || "empty"}; yours is ${textOf(row, column) || "empty"}.`,
        ),
  );
  return (
    said.length > 0 &&
    html(
      "div",
      { id: "rules-clash", class: "notice", role: "alert" },
      html(
        "ul",
        {},
        said.map((text) => html("li", {}, text)),
      ),
      button("Keep mine", () => changeSheet(keepingMine), { id: "rules-mine" }),
      button("Take theirs", () => changeSheet(takingTheirs), { id: "rules-theirs" }),
    )
  );
}
