// The controls that more than one view has.

import { classes, html } from "studio/dom.js";
import { counted } from "studio/text.js";

/** @import { Attributes, Content, Shape } from "studio/dom.js" */
/** @import { Note, Skipped } from "studio/types.js" */

/** @type {(label: Content, press: () => unknown, attributes?: Attributes<HTMLButtonElement>) => Shape} */
export const button = (label, press, attributes) => html("button", { onclick: () => press(), ...attributes }, label);

/** @type {(value: string, label?: string) => Shape} */
export const option = (value, label = value) => html("option", { value }, label);

/** @type {(value: string, options: Content, pick: (value: string) => void, attributes: Attributes<HTMLSelectElement>) => Shape} */
export const select = (value, options, pick, attributes) =>
  html("select", { value, onchange: (event) => pick(event.currentTarget.value), ...attributes }, options);

/**
 * What is chosen stays on offer, even when nothing has it any more.
 * @type {(chosen: string, names: string[], any: string, pick: (name: string) => void, attributes: Attributes<HTMLSelectElement>) => Shape}
 */
export function filter(chosen, names, any, pick, attributes) {
  const offered = [...new Set([...names, chosen])].filter(Boolean).sort();
  return select(chosen, [option("", any), offered.map((name) => option(name))], pick, attributes);
}

/** @type {(id: string, chosen: string, sources: string[], pick: (name: string) => void) => Shape} */
export function sourceChoice(id, chosen, sources, pick) {
  const options = sources.map((name) => option(name));
  return html("label", {}, "Fight", select(chosen, options, pick, { id }));
}

/** @type {(value: string, type: (text: string) => void, attributes: Attributes<HTMLInputElement>) => Shape} */
export const field = (value, type, attributes) =>
  html("input", { type: "text", value, oninput: (event) => type(event.currentTarget.value), ...attributes });

/**
 * It tells its text once that has been entered, and not at each key.
 * @type {(value: string, enter: (text: string) => void, attributes: Attributes<HTMLInputElement>) => Shape}
 */
export const numberField = (value, enter, attributes) =>
  html("input", { type: "number", value, onchange: (event) => enter(event.currentTarget.value), ...attributes });

/** @type {(value: number, slide: (value: number) => void, attributes: Attributes<HTMLInputElement>) => Shape} */
export const slider = (value, slide, attributes) =>
  html("input", { type: "range", value, oninput: (event) => slide(event.currentTarget.valueAsNumber), ...attributes });

/** @type {(id: string, label: string, checked: boolean, check: (checked: boolean) => void) => Shape} */
export const checkbox = (id, label, checked, check) =>
  html(
    "label",
    {},
    html("input", { id, type: "checkbox", checked, onchange: (event) => check(event.currentTarget.checked) }),
    label,
  );

/**
 * `id` and `input` are of the file input that the button opens.
 * @param {string} label
 * @param {(files: File[]) => void} open
 * @param {{ id: string, multiple?: boolean, accept?: string }} input
 * @param {Attributes<HTMLButtonElement>} [attributes]
 */
export const fileButton = (label, open, input, attributes) => [
  button(label, () => document.getElementById(input.id)?.click(), attributes),
  html("input", {
    ...input,
    type: "file",
    hidden: true,
    onchange({ currentTarget: chooser }) {
      const files = [...(chooser.files ?? [])];
      chooser.value = ""; // or choosing the same file again would be no change
      if (files.length) open(files);
    },
  }),
];

/** @type {(error: Error | null) => Note | null} */
export const failure = (error) => error && { text: error.message, isError: true };

/**
 * It is there even when empty, so that a screen reader hears what comes into it.
 * @type {(id: string, note: Note | null) => Shape}
 */
export const noteLine = (id, note) =>
  html("p", { id, role: "status", class: classes("note", note?.isError && "error") }, note?.text);

/** @type {(name: string, value: Content) => Shape} */
export const tile = (name, value) => html("div", {}, html("dt", {}, name), html("dd", {}, value));

/**
 * @param {string} id
 * @param {Skipped} [skipped]
 */
export function skippedLines(id, skipped) {
  if (!skipped?.count) return null;
  const { lines, count } = skipped;
  const items = [...lines, ...(count > lines.length ? [`and ${count - lines.length} more`] : [])];
  return html(
    "details",
    { id, class: "skipped", open: count <= 5 },
    html("summary", {}, `${counted(count, "bad line")} in the feed`),
    html(
      "ul",
      { tabindex: 0 },
      items.map((line) => html("li", {}, line)),
    ),
  );
}

/** Shows the `data-tip` of whatever the pointer is on. */
export function makeTooltip() {
  const tip = Object.assign(document.createElement("div"), { id: "tip", role: "tooltip", hidden: true });
  document.addEventListener("pointermove", ({ target, clientX, clientY }) => {
    const text = target instanceof Element && target.closest("[data-tip]")?.getAttribute("data-tip");
    tip.hidden = !text;
    if (!text) return;
    tip.textContent = text;
    tip.style.left = `${Math.max(0, Math.min(clientX + 12, innerWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${Math.max(0, clientY - tip.offsetHeight - 12)}px`;
  });
  for (const kind of ["keydown", "pointerdown"]) document.addEventListener(kind, () => (tip.hidden = true));
  return tip;
}
