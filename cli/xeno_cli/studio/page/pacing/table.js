// Draws the rules, the triggers or the channels, as a table whose every cell can be typed in.

import { classes, focusOn, html } from "studio/dom.js";
import { builtInTriggers } from "studio/pacing/built-in.js";
import {
  addRow,
  changeSheet,
  discard,
  editedSheets,
  isEdited,
  NAMES,
  reveal,
  save,
  show,
} from "studio/pacing/editing.js";
import { hasClashes, keepingMine, nameOf, onDisk, takingTheirs, textOf, typed } from "studio/pacing/sheet.js";
import { project } from "studio/project.js";
import { state, update } from "studio/store.js";
import { button, failure, field, noteLine } from "studio/widgets.js";

/** @import { Row, Sheet, Sheets } from "studio/pacing/types.js" */

const WORDY = ["Category", "Art", "Channel", "On", "Condition", "Speaker", "To", "Ties", "Ducks"];
const WORDS = {
  rules: {
    title: "Rules",
    add: "Add a rule",
    hint: "A grey value is inherited, and a hatched cell is locked against tuning.",
  },
  triggers: {
    title: "Triggers",
    add: "Add a trigger",
    hint: "Each row says who is asked for what when an event comes.",
  },
  channels: {
    title: "Channels",
    add: "Add a channel",
    hint: "The rules' Channel column says which lines are on each.",
  },
};

/** @param {Sheets} sheets */
export function tablesPanel(sheets) {
  const { isSaving, saveNote, scrollTop, shown } = state.pacing;
  const [sheet, { add, hint }] = [sheets[shown], WORDS[shown]];
  const { error, isWaiting } = state.answers.pace;
  const badEdit = error?.place !== undefined && !isWaiting ? error : null;
  const cannotAct = isSaving || !isEdited();
  const builtIn = (played(sheet)?.table ?? sheet).built_in;
  return html(
    "section",
    { id: "rules-panel", "aria-label": "The tables" },
    html(
      "div",
      { class: "toolbar" },
      html(
        "div",
        { class: "toolbar tight", role: "group", "aria-label": "Table" },
        NAMES.map((name) => tab(sheets[name])),
      ),
      html(
        "p",
        { id: "rules-file", class: "muted" },
        project().read_only ? "The sample: try edits, but it cannot be saved" : sheet.file,
      ),
      button(add, () => addRow(shown, {}, sheet.columns[0]), { id: "rules-add" }),
      button("Discard edits", discard, { id: "rules-discard", disabled: cannotAct }),
      button("Save", save, { id: "rules-save", class: "primary", disabled: cannotAct, "data-tip": "Ctrl+S" }),
    ),
    noteLine("rules-note", saveNote ?? failure(badEdit)),
    clashes(sheet),
    html(
      "div",
      {
        key: shown,
        class: "card scroll",
        scrollTop,
        onscroll: (event) => update("pacing", { scrollTop: event.currentTarget.scrollTop }),
      },
      table(sheet, (badEdit?.table === shown && badEdit.place) || ""),
      builtIn && builtInTriggers(builtIn),
    ),
    html(
      "ul",
      { id: "rules-doubts", "aria-live": "polite" },
      played(sheet)?.doubts.map(([number, text]) =>
        html(
          "li",
          {},
          button(`Row ${number}: ${sentence(text)}`, () => reveal(shown, number, sheet.columns[0]), { class: "link" }),
        ),
      ),
    ),
    html("p", { class: "foot" }, `${hint} Nothing changes on disk until you save.`),
  );
}

/** @param {string} text */
const sentence = (text) => (/[.?]$/.test(text) ? text : `${text}.`);

/** @param {Sheet} sheet */
function tab(sheet) {
  const mark = hasClashes(sheet) ? " (clash)" : editedSheets().includes(sheet) ? " •" : "";
  return button(WORDS[sheet.name].title + mark, () => show(sheet.name), {
    id: `table-${sheet.name}`,
    "aria-pressed": state.pacing.shown === sheet.name,
  });
}

/**
 * What the latest figures say of the table with its edits, if their rows are numbered as the sheet's are.
 * @param {Sheet} sheet
 */
function played({ name, version }) {
  const { value } = state.answers.pace;
  return value?.tables[name].version === version ? { table: value.tables[name], doubts: value.doubts[name] } : null;
}

/**
 * @param {Sheet} sheet
 * @param {string} badPlace
 */
function table(sheet, badPlace) {
  const { name, naming, columns, meanings, rows } = sheet;
  const inForce = new Map(played(sheet)?.table.rows.map((row) => [row.number, row.effective]));
  const doubtful = new Set(played(sheet)?.doubts.map(([number]) => number));
  const locks = (name === "rules" && state.answers.wishes.value?.locks) || [];

  /** @type {(row: Row, column: string, index: number) => import("studio/dom.js").Shape} */
  function cell(row, column, index) {
    const [text, inherited] = [textOf(row, column), (inForce.get(row.number) ?? row.effective)[column] ?? ""];
    const isLocked =
      !naming.includes(column) &&
      locks.some((lock) => [null, row.key].includes(lock.rule) && [null, column].includes(lock.column));
    const input = field(text, (now) => changeSheet(name, (old) => typed(old, row.number, column, now)), {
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
      "aria-label": `${nameOf(sheet, row)} ${column}`,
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
      {
        class: classes(WORDY.includes(column) && "words", naming.includes(column) && "naming", isLocked && "locked"),
        "data-text": text || inherited,
      },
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
          html(
            "th",
            {
              scope: "col",
              class: classes(WORDY.includes(column) && "words"),
              "data-column": column,
              "data-tip": meanings[column],
            },
            column,
          ),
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
function clashes(sheet) {
  const said = sheet.rows.flatMap((row) =>
    row.isGone
      ? `${nameOf(sheet, row)}, which you edited, was removed on disk.`
      : row.clashes.map(
          (column) =>
            `${nameOf(sheet, row)}, ${column} changed on disk to ${onDisk(row, column) || "empty"}; yours is ${textOf(row, column) || "empty"}.`,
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
      button("Keep mine", () => changeSheet(sheet.name, keepingMine), { id: "rules-mine" }),
      button("Take theirs", () => changeSheet(sheet.name, takingTheirs), { id: "rules-theirs" }),
    )
  );
}
