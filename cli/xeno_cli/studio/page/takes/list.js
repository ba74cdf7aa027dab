// Draws the list of takes. Only the rows in sight exist, so its length costs nothing.

import { classes, focusOn, html, measuring } from "studio/dom.js";
import { REPORT } from "studio/server.js";
import { memo, state, update } from "studio/store.js";
import { dropTarget } from "studio/takes/drops.js";
import { choose, entries, filterBy, isUnsaved, KINDS, ROW_HEIGHT, shownEntries } from "studio/takes/listing.js";
import { capitalised, dotted, spaced, writtenIn } from "studio/text.js";
import { field, filter, option, select } from "studio/widgets.js";

/** @import { Shape } from "studio/dom.js" */
/** @import { Entry, Filters, Summary, TakesState } from "studio/takes/types.js" */

const SPARE_ROWS = 3; // beyond each edge

/** @param {Summary} take */
export const statesOf = (take) =>
  /** @type {const} */ (["rejected", "superseded", "reviewed", "corrected"]).filter((name) => take[name]);

/** @param {Summary} take */
export const fileOf = (take) => take.take?.split("/").pop() ?? "";

export const filters = () => filtersFor(entries(), state.takes.filters);

/** @type {(all: Entry[], chosen: Filters) => Shape} */
const filtersFor = memo((all, { search, character, category, kind }) => {
  const problems = new Set([
    ...all.flatMap((take) => Object.keys(take.problems)),
    ...(kind && !(kind in KINDS) ? [kind] : []),
  ]);
  const kinds = [
    option("", "All rows"),
    Object.keys(KINDS).map((name) => option(name)),
    html(
      "optgroup",
      { label: "Problems" },
      [...problems].sort().map((name) => option(name, capitalised(spaced(name)))),
    ),
  ];
  /** @type {(name: keyof Filters) => (value: string) => void} */
  const setter = (name) => (value) => filterBy({ [name]: value });
  const characters = all.map((take) => take.character);
  const categories = all.map((take) => take.category);
  return html(
    "div",
    { class: "filters" },
    field(search, setter("search"), {
      id: "search",
      type: "search",
      placeholder: "Search lines and takes ( / )",
      "aria-label": "Search",
      onkeydown(event) {
        if (!["ArrowDown", "Enter", "Escape"].includes(event.key)) return;
        event.preventDefault();
        focusOn("#take-list");
      },
    }),
    filter(character, characters, "Everyone", setter("character"), { id: "by-character", "aria-label": "Character" }),
    filter(category, categories, "Any category", setter("category"), { id: "by-category", "aria-label": "Category" }),
    select(kind, kinds, setter("kind"), { id: "by-kind", "aria-label": "Show" }),
  );
});

export const list = () => listOf(shownEntries(), state.takes, state.answers.listing.value?.voice !== state.app.voice);

/** @type {(shown: Entry[], takes: TakesState, isBusy: boolean) => Shape} */
const listOf = memo((shown, { chosen, chosenAt, scrollTop, listHeight }, isBusy) => {
  const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
  const rows = shown
    .slice(first, first + Math.ceil(listHeight / ROW_HEIGHT) + 2 * SPARE_ROWS + 1)
    .map((take, offset) => row(take, first + offset, shown.length, take.id === chosen?.id));
  return html(
    "div",
    {
      id: "take-list",
      class: "card",
      role: "listbox",
      tabindex: 0,
      "aria-label": "Takes, the most doubtful first",
      "aria-busy": isBusy,
      "aria-activedescendant": chosen && `row-${chosenAt}`,
      scrollTop,
      onscroll: (event) => update("takes", { scrollTop: event.currentTarget.scrollTop }),
      drawn: measuring((_, height) => update("takes", { listHeight: height })),
    },
    html("div", { id: "take-rows", style: { height: `${shown.length * ROW_HEIGHT}px` } }, rows),
  );
});

/** @type {(take: Entry, index: number, count: number, isChosen: boolean) => Shape} */
function row(take, index, count, isChosen) {
  const title = take.shown?.text || take.subtitle || take.line;
  const badges = [
    isUnsaved(take) && html("span", { class: "badge unsaved" }, "unsaved"),
    ...statesOf(take).map((name) => html("span", { class: "badge state" }, name)),
    ...Object.keys(take.problems).map((name) => html("span", { class: "badge" }, spaced(name))),
  ];
  return html(
    "div",
    {
      key: take.id,
      id: `row-${index}`,
      class: classes("row", ...statesOf(take)),
      role: "option",
      "aria-selected": isChosen,
      "aria-posinset": index + 1,
      "aria-setsize": count,
      style: { top: `${index * ROW_HEIGHT}px` },
      onmousedown: () => choose(take), // by the time the button comes up, another take may be under the pointer
      ...dropTarget(take, () => state.app.voice),
    },
    html("p", writtenIn(title, (take.shown ?? take).language), title),
    html(
      "p",
      { class: "muted" },
      badges.filter(Boolean).slice(0, 2),
      dotted(REPORT && take.locale, take.character, take.category, fileOf(take)),
    ),
  );
}

export function listFoot() {
  const [shown, all] = [shownEntries(), entries()].map((takes) => takes.length.toLocaleString("en"));
  return html(
    "p",
    { class: "foot" },
    html("span", { id: "take-count" }, `${shown} of ${all}, most doubtful first`),
    html("span", {}, "↑ ↓ choose · Space play", !REPORT && " · R reject · V reviewed"),
  );
}
