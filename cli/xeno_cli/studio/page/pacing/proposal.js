// Draws what tuning has found.

import { html } from "studio/dom.js";
import { reveal, tableMark } from "studio/pacing/editing.js";
import { acceptProposal, closeProposal, undoProposal } from "studio/pacing/tuning.js";
import { project } from "studio/project.js";
import { state } from "studio/store.js";
import { counted } from "studio/text.js";
import { button } from "studio/widgets.js";

/** @import { Content } from "studio/dom.js" */
/** @import { Outcome, Proposal } from "studio/pacing/types.js" */

const RAN_OUT =
  "The search ran out of time, and this is its best so far. xeno-voice tune --seconds can search for longer.";

export function proposalCard() {
  const { proposal } = state.pacing;
  if (!proposal) return null;
  const { cells, changes, wishes, others, losses, obstacles, seeds, source, about } = proposal;
  const buttons = cells.length
    ? [
        button("Undo", undoProposal, { id: "proposal-undo" }),
        button(project().read_only ? "Accept" : "Accept and save", acceptProposal, {
          id: "proposal-accept",
          class: "primary",
        }),
      ]
    : button("Close", closeProposal, { id: "proposal-close" });
  const changed = changes.map(({ row, is_new_row: isNew, rule, column, before, after }) => [
    isNew ? "new" : row,
    button(rule, () => reveal("rules", row, column), { class: "link" }),
    column,
    `${before} → ${after}`,
  ]);
  return html(
    "div",
    { id: "proposal", class: "card", role: "group", "aria-label": "Proposal" },
    html("h3", {}, titleOf(proposal)),
    html("div", { class: "toolbar tight" }, buttons),
    about !== tableMark() &&
      html(
        "p",
        { id: "proposal-stale", class: "error" },
        "The table has changed since, so these figures may no longer hold.",
      ),
    grid(["Wish", "Before", "After", ""], wishes.map(outcome)),
    grid(["On file, and set aside", "Before", "After", ""], others.map(outcome)),
    grid(
      ["Loses over half of its lines", "Before", "After"],
      losses.map(({ category, before, after }) => [category, before, after]),
    ),
    proposal.ran_out && html("p", {}, RAN_OUT),
    obstacles.map(({ text, write }) =>
      html(
        "div",
        {},
        html("p", { class: "error" }, text),
        write.length > 0 && [
          "Lines to write:",
          html(
            "ul",
            {},
            write.map((line) => html("li", {}, line)),
          ),
        ],
      ),
    ),
    grid(["Row", "Rule", "Column", "Change"], changed),
    html(
      "p",
      { class: "muted" },
      `For ${source}, on seeds ${seeds[0]} to ${seeds.at(-1)}, which were not searched. Under a figure: the least and the most in one run.`,
    ),
  );
}

/** @param {Proposal} proposal */
function titleOf({ met, cells, changes, others }) {
  const every = others.length ? "every wish that was asked for" : "every wish";
  const size = counted(changes.length, "cell");
  if (!cells.length) return met ? `The table already meets ${every}` : "No change was found that helps";
  return met ? `Changing ${size} meets ${every}` : `Not every wish is met. The nearest changes ${size}`;
}

/** @type {(titles: string[], rows: Content[][]) => Content} */
const grid = (titles, rows) =>
  rows.length > 0 &&
  html(
    "table",
    {},
    html(
      "tr",
      {},
      titles.map((title) => html("th", { scope: "col" }, title)),
    ),
    rows.map((row) =>
      html(
        "tr",
        {},
        row.map((cell) => html("td", {}, cell)),
      ),
    ),
  );

/** @type {(figures: string[]) => Content} */
const spread = ([value, low, high]) => [value, low !== high && html("small", {}, `${low} to ${high}`)];

/** @type {(outcome: Outcome) => Content[]} */
const outcome = ({ wish, before, after, met }) => [
  wish,
  spread(before),
  spread(after),
  html("b", { class: met ? "met" : "error" }, met ? "met" : "not met"),
];
