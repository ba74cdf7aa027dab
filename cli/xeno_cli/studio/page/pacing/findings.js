// What is wrong with the pacing, and a button for each thing that can be done about it.

import { html } from "studio/dom.js";
import { card } from "studio/pacing/figures.js";
import { changeSheet, reveal } from "studio/pacing/editing.js";
import { advised, rowFor, withNewRow } from "studio/pacing/sheet.js";
import { asRefusal, post } from "studio/server.js";
import { state, update } from "studio/store.js";
import { button, failure, field } from "studio/widgets.js";

/** @import { Change, Finding, Pace, PacingState } from "studio/pacing/types.js" */

/** @param {Pace} pace */
export function findingsCard(pace) {
  const { value: withAdvice, isWaiting } = state.answers.advice;
  const findings = (withAdvice ?? pace).reports.at(-1)?.findings ?? [];
  return card(
    "Findings",
    findings.length ? html("ul", { class: "findings" }, findings.map(item)) : html("p", {}, "Nothing to change."),
    isWaiting && html("p", { id: "pace-advising", class: "muted" }, "Trying changes that might help…"),
  );
}

/** @param {Finding} finding */
function item(finding) {
  const { trouble, steps, outcome, character, category, art } = finding;
  return html(
    "li",
    { key: [character, category, art, trouble].join() },
    html("b", {}, trouble),
    html(
      "ul",
      {},
      steps.map((step) => html("li", {}, step)),
    ),
    html("p", { class: "muted" }, outcome),
    character ? newLineForm(finding) : ruleButtons(finding),
  );
}

/** @param {Finding} finding */
function ruleButtons({ changes = [], row, column, category, art }) {
  return html(
    "div",
    { class: "toolbar tight small" },
    changes.length > 0 && button("Make this change", () => takeAdvice(changes)),
    row !== null && button(`Show row ${row}`, () => reveal("rules", row, column)),
    row === null && !changes.length && button("Add its rule", () => addRule(category, art)),
  );
}

/** @type {(category: string, art: string) => number} */
const numberOf = (category, art) =>
  (state.pacing.sheets && rowFor(state.pacing.sheets.rules, category, art)?.number) ?? 0;

/** @param {Change[]} changes */
function takeAdvice(changes) {
  const [{ row, category, art, column }] = changes;
  changeSheet("rules", (sheet) => advised(sheet, changes));
  reveal("rules", row ?? numberOf(category, art), column);
}

/** @type {(category: string, art: string) => void} */
function addRule(category, art) {
  if (!numberOf(category, art)) changeSheet("rules", (sheet) => withNewRow(sheet, { Category: category, Art: art }));
  reveal("rules", numberOf(category, art), "Priority");
}

/** @param {Finding} finding */
function newLineForm({ character, category, art }) {
  const key = [character, category, art].join();
  const { words, note } = state.pacing.newLines[key] ?? { words: "", note: null };
  /** @param {PacingState["newLines"][string]} form */
  const keep = (form) => update("pacing", { newLines: { ...state.pacing.newLines, [key]: form } });
  async function add() {
    keep({ words: "", note: { text: "Adding…" } });
    try {
      const { line } = await post("new_line", { character, category, art, subtitle: words });
      keep({
        words: "",
        note: {
          text: `Added the row ${line}. It plays once it has a take: drop a recording on it in Takes, or run xeno-voice synth.`,
        },
      });
    } catch (error) {
      keep({ words, note: failure(asRefusal(error)) });
    }
  }
  return [
    html(
      "form",
      {
        class: "toolbar tight small",
        onsubmit(event) {
          event.preventDefault();
          add();
        },
      },
      field(words, (text) => keep({ words: text, note: null }), {
        dir: "auto",
        placeholder: `What ${character} says`,
        "aria-label": `What ${character} says for ${category}`,
      }),
      html("button", { disabled: !words.trim() }, "Add the line"),
    ),
    html("p", { role: "status", class: note?.isError ? "error" : "muted" }, note?.text),
  ];
}
