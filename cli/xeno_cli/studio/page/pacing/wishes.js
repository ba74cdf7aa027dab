// Draws the wishes and locks that tuning starts from: those on file, those typed, and a form that writes one.

import { html } from "studio/dom.js";
import { cancel, tune } from "studio/pacing/tuning.js";
import { state, update } from "studio/store.js";
import { button, checkbox, failure, field, noteLine, option, select } from "studio/widgets.js";

/** @import { Shape } from "studio/dom.js" */
/** @import { PacingState, Search } from "studio/pacing/types.js" */

/**
 * By the server's name for each figure: what the form calls it, the words for it in a wish, its unit, and its usual limit.
 * @type {Record<string, { label: string, words: string, unit: string, sign: string }>}
 */
const FIGURES = {
  talk: { label: "Time spent talking", words: "talk", unit: "%", sign: "<=" },
  heard: { label: "Requests heard", words: "heard", unit: "%", sign: ">=" },
  cut: { label: "Lines cut short", words: "cut", unit: "%", sign: "<=" },
  latest: { label: "Longest wait", words: "late", unit: "s", sign: "<=" },
  repeat: { label: "Soonest repeat", words: "repeat", unit: "s", sign: ">=" },
  "median repeat": { label: "Median repeat", words: "median repeat", unit: "s", sign: ">=" },
  share: { label: "Share of the lines", words: "share", unit: "%", sign: "<=" },
  kinds: { label: "Kinds of line heard", words: "kinds heard", unit: "%", sign: ">=" },
  rate: { label: "Lines a minute", words: "lines a minute", unit: "", sign: "<=" },
};

/** @param {Partial<PacingState>} changes */
const change = (changes) => update("pacing", { ...changes, tuneNote: null });

export function wishesCard() {
  const { wishes, locks, mayChangePriorities, mayRaiseWaits, setsFileAside, search, tuneNote } = state.pacing;
  const { value: filed, error } = state.answers.wishes;
  return html(
    "div",
    { id: "tune", class: "card", role: "group", "aria-label": "Tune from wishes" },
    html("h3", {}, "Tune from wishes"),
    wishForm(),
    html(
      "label",
      { class: "stacked" },
      "Wishes, one a line",
      textArea("tune-wishes", wishes, "Such as: battle talk <= 30%", (text) => change({ wishes: text })),
    ),
    onFile("filed-wishes", "Wishes on file", filed?.wishes ?? []),
    html(
      "label",
      { class: "stacked" },
      "Leave alone",
      textArea("tune-locks", locks, "A rule, a column, or a cell such as Art: AI Chance", (text) =>
        change({ locks: text }),
      ),
    ),
    onFile("filed-locks", "Locks on file", filed?.locks.map((lock) => lock.text) ?? []),
    html(
      "div",
      { class: "toolbar tight small" },
      checkbox("tune-priorities", "Priorities may change", mayChangePriorities, (isOn) =>
        change({ mayChangePriorities: isOn }),
      ),
      checkbox("tune-waits", "Waits may rise", mayRaiseWaits, (isOn) => change({ mayRaiseWaits: isOn })),
      checkbox("tune-only", "Set the file's wishes aside", setsFileAside, (isOn) => change({ setsFileAside: isOn })),
    ),
    search ? progress(search) : button("Tune", tune, { id: "tune-start", class: "primary" }),
    noteLine("tune-note", tuneNote ?? (state.answers.project.error ? null : failure(error))),
  );
}

/** @type {(id: string, value: string, placeholder: string, type: (text: string) => void) => Shape} */
const textArea = (id, value, placeholder, type) =>
  html("textarea", {
    id,
    value,
    placeholder,
    rows: Math.max(1, value.split("\n").length),
    spellcheck: "false",
    oninput: (event) => type(event.currentTarget.value),
  });

/** @type {(id: string, title: string, texts: string[]) => Shape | false} */
const onFile = (id, title, texts) =>
  texts.length > 0 &&
  html(
    "details",
    { id, class: "filed", open: texts.length <= 8 },
    html("summary", {}, `${title}: ${texts.length}`),
    html(
      "ul",
      {},
      texts.map((text) => html("li", {}, text)),
    ),
  );

function wishForm() {
  const form = state.pacing.wishForm;
  const { words, unit } = FIGURES[form.figure];
  const subjects = state.answers.wishes.value?.subjects[form.figure]?.filter((name) => name !== "combat") ?? [];
  const subject = subjects.includes(form.subject) ? form.subject : "";
  /** @param {Partial<PacingState["wishForm"]>} changes */
  const fill = (changes) => change({ wishForm: { ...form, ...changes } });
  /** @param {Event} event */
  function add(event) {
    event.preventDefault();
    const wish = `${subject} ${words} ${form.sign} ${form.amount}${unit}`.trim();
    change({ wishes: `${state.pacing.wishes.trim()}\n${wish}`.trim(), wishForm: { ...form, amount: "" } });
  }
  const figures = Object.entries(FIGURES).map(([name, { label }]) => option(name, label));
  return html(
    "form",
    { id: "wish-form", class: "toolbar tight small", onsubmit: add },
    select(form.figure, figures, (figure) => fill({ figure, sign: FIGURES[figure].sign }), {
      id: "wish-figure",
      "aria-label": "The figure",
    }),
    select(subject, [option("", "overall"), subjects.map((name) => option(name))], (name) => fill({ subject: name }), {
      id: "wish-subject",
      "aria-label": "What it is about",
    }),
    select(form.sign, [option("<=", "at most"), option(">=", "at least")], (sign) => fill({ sign }), {
      id: "wish-sign",
      "aria-label": "At most or at least",
    }),
    html(
      "label",
      {},
      field(form.amount, (amount) => fill({ amount }), {
        id: "wish-amount",
        type: "number",
        min: 0,
        max: unit === "%" ? 100 : null,
        step: "any",
        required: true,
        "aria-label": "The limit",
      }),
      unit,
    ),
    html("button", { id: "wish-add" }, "Add wish"),
  );
}

/** @param {Search} search */
function progress({ isCancelled, stage, done, total, seconds }) {
  return html(
    "div",
    { id: "tune-running", class: "toolbar tight small" },
    html("progress", { id: "tune-progress", max: total, value: done, "aria-labelledby": "tune-stage" }),
    html(
      "span",
      { id: "tune-stage", class: "muted" },
      isCancelled ? "Stopping…" : `${stage}${done ? `: ${done} of ${total}` : ""} · ${seconds} s`,
    ),
    button("Cancel", cancel, { id: "tune-cancel" }),
  );
}
