// Every decision of the fight, as a table that follows the playhead.

import { classes, html } from "studio/dom.js";
import { seek } from "studio/fight/fight.js";
import { clock, feedTime, isWorthShowing, outcomeOf, reasonsOf, requestOf } from "studio/fight/marks.js";
import { memo, state, update } from "studio/store.js";
import { counted, matcher, phrase, plain } from "studio/text.js";
import { button, checkbox, field, filter, option, select } from "studio/widgets.js";

/** @import { Shape } from "studio/dom.js" */
/** @import { Fight, LogFilters, Mark } from "studio/fight/types.js" */

const PAGE = 300; // rows
const COLUMNS = ["Time", "Feed t", "Speaker", "Asked for", "Outcome", "Row", "Words, or why not"];
const JUST_AFTER = 0.001; // seconds, so that a line which starts then is under way

/** @param {Fight} fight */
export function log(fight) {
  const { filters, time } = state.fight;
  const marks = found(fight, filters);
  return html(
    "section",
    { class: "log", "aria-label": "Decisions" },
    filtersOf(fight, filters, marks.length),
    table(
      fight,
      marks,
      marks.findLastIndex((mark) => mark.t <= time),
    ),
  );
}

/** @type {(fight: Fight) => string[]} */
const searchTexts = memo(({ marks, tables, start }) =>
  marks.map((mark) => {
    const columns = [
      clock(mark.t),
      feedTime(start, mark.t),
      mark.speaker,
      tables[mark.speaker],
      requestOf(mark),
      outcomeOf(mark),
    ];
    return plain([...columns, mark.reason, mark.line, mark.subtitle, ...reasonsOf(mark)].join("\n"));
  }),
);

/** @type {(fight: Fight, filters: LogFilters) => Mark[]} */
const found = memo((fight, { search, speaker, category, kind, showsGrunts }) => {
  const [matches, texts] = [matcher(search), searchTexts(fight)];
  return fight.marks.filter(
    (mark, at) =>
      isWorthShowing(mark, showsGrunts) &&
      ["", mark.speaker].includes(speaker) &&
      ["", mark.category].includes(category) &&
      ["", mark.kind].includes(kind) &&
      matches(texts[at]),
  );
});

/** @type {(fight: Fight, filters: LogFilters, count: number) => Shape} */
const filtersOf = memo(({ marks }, { search, speaker, category, kind, showsGrunts }, count) => {
  /** @type {(name: keyof LogFilters) => (value: string | boolean) => void} */
  const setter = (name) => (value) => update("fight", { filters: { ...state.fight.filters, [name]: value } });
  const kinds = [option("", "Any outcome"), option("said", "Said"), option("cut", "Cut"), option("dropped", "Dropped")];
  const speakers = marks.map((mark) => mark.speaker);
  const categories = marks.map((mark) => mark.category);
  return html(
    "div",
    { class: "toolbar tight small" },
    field(search, setter("search"), {
      id: "fight-search",
      type: "search",
      placeholder: "Search: a row, an art, a reason ( / )",
      "aria-label": "Find in the fight",
    }),
    filter(speaker, speakers, "Everyone", setter("speaker"), { id: "log-speaker", "aria-label": "Speaker" }),
    filter(category, categories, "Any category", setter("category"), { id: "log-category", "aria-label": "Category" }),
    select(kind, kinds, setter("kind"), { id: "log-kind", "aria-label": "Outcome" }),
    checkbox("fight-grunts", "Dropped grunts", showsGrunts, setter("showsGrunts")),
    html("span", { class: "muted" }, counted(count, "decision")),
  );
});

/**
 * It has the page of rows that the playhead is in.
 * @type {(fight: Fight, marks: Mark[], latest: number) => Shape}
 */
const table = memo((fight, marks, latest) => {
  const first = Math.floor(Math.max(0, latest) / PAGE) * PAGE;
  const rows = rowsOf(fight, marks, first).map((shape, at) =>
    first + at === latest ? row(fight, marks[latest], true) : shape,
  );
  const [before, after] = [marks.findLast((mark) => mark.t < marks[first].t), marks.at(first + PAGE)];
  /** @type {(mark: Mark | undefined, label: string) => Shape | undefined} */
  const jump = (mark, label) => mark && button(label, () => seek(mark.t + JUST_AFTER), { class: "link more" });
  return html(
    "div",
    { class: "card scroll", drawn: keepLatestInSight },
    jump(before, `${counted(first, "earlier decision")}…`),
    html(
      "table",
      { id: "fight-log" },
      html(
        "thead",
        {},
        html(
          "tr",
          {},
          COLUMNS.map((name) => html("th", { scope: "col" }, name)),
        ),
      ),
      html("tbody", {}, rows),
    ),
    jump(after, `${counted(marks.length - first - PAGE, "later decision")}…`),
    !marks.length && html("p", { class: "muted more" }, "Nothing in this fight matches."),
  );
});

/** @type {(fight: Fight, marks: Mark[], first: number) => Shape[]} */
const rowsOf = memo((fight, marks, first) => marks.slice(first, first + PAGE).map((mark) => row(fight, mark, false)));

/** @type {(fight: Fight, mark: Mark, isLatest: boolean) => Shape} */
function row({ start }, mark, isLatest) {
  const cells = [
    html("button", { class: "link" }, clock(mark.t)),
    feedTime(start, mark.t),
    phrase(mark.speaker),
    requestOf(mark)
      .split(/(?=\.)/)
      .map((part) => [html("wbr"), part]),
    outcomeOf(mark),
    phrase(mark.line ?? ""),
    [
      phrase(mark.subtitle ?? "", mark.language),
      reasonsOf(mark).map((reason) => html("p", { class: "muted" }, reason)),
    ],
  ];
  return html(
    "tr",
    { class: classes(mark.kind, isLatest && "latest"), onclick: () => seek(mark.t + JUST_AFTER) },
    cells.map((cell) => html("td", {}, cell)),
  );
}

/** @param {HTMLElement} scroller */
function keepLatestInSight(scroller) {
  const [latest, box] = [scroller.querySelector(".latest")?.getBoundingClientRect(), scroller.getBoundingClientRect()];
  const top = scroller.querySelector("th")?.getBoundingClientRect().bottom ?? box.top;
  if (latest && (latest.top < top || latest.bottom > box.bottom))
    scroller.scrollTop += latest.top - top - box.height / 4;
}
