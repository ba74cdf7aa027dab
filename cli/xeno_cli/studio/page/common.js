"use strict";
// Elements are only ever built from nodes and strings, never from markup, so a user's text stays text.

/** @type {(id: string) => any} */
const $ = (id) => document.getElementById(id);
const REPORT = $("report") && JSON.parse($("report").textContent);
const STOPPED_NOTE = "The studio has stopped. Run xeno-voice studio again.";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("on")) element[name] = value;
    else if (value !== undefined && value !== null) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const show = (element, ...children) => { element.replaceChildren(); fill(element, {}, children); };

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** The attributes for a user's words. Their direction is that of most of them, and `lang` picks the forms of Han characters. */
function writtenIn(text, lang) {
  const words = text.split(/\s+/).filter((word) => /\p{L}/u.test(word)), turned = words.filter((word) => RIGHT_TO_LEFT.test(word)).length;
  return { dir: turned && 2 * turned >= words.length ? "rtl" : "ltr", lang: lang ?? "" };
}

/** Words that stand in a longer line, and cannot reorder the rest of it. */
const phrase = (text, lang) => text && html("bdi", writtenIn(text, lang), text.replace(/[\u2066-\u2069\u2029]/g, ""));
const dotted = (parts) => parts.filter(Boolean).map((part, at) => [at > 0 && " · ", typeof part === "string" ? phrase(part) : part]);

/** Text as it is searched: without case, accents or apostrophes, and with one kind of quote, dash and ellipsis. */
const plain = (text) => text.replace(/['‘’‛ʼ`´]/g, "").normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "")
  .replace(/[“”„«»]/g, '"').replace(/[‐-―−]/g, "-").normalize("NFC");

function status(text, isError = false) {
  $("status").textContent = text;
  $("status").classList.toggle("error", isError);
}

/** A `status` for one task. Given no text, it takes down its own message, and nobody else's. */
function ownStatus() {
  let mine = "";
  return (text = "", isError = false) => {
    if (text || $("status").textContent === mine) status(text, isError);
    mine = text;
  };
}

/** Lists in a `details` the lines of a feed that were not played. */
function showSkipped(element, { lines, count } = { lines: [], count: 0 }) {
  element.hidden = !count;
  element.open = count <= 5;
  show(element, html("summary", {}, `${count.toLocaleString("en")} bad ${count === 1 ? "line" : "lines"} in the feed`),
    html("ul", { tabindex: 0 }, lines.map((line) => html("li", {}, line)), count > lines.length && html("li", {}, `and ${count - lines.length} more`)));
}

async function api(route, query = {}, body) {
  let response;
  try {
    response = await fetch(`/api/${route}?${new URLSearchParams({ voice: $("voice").value, text: $("text").value, ...query })}`, body === undefined ? {} : { method: "POST", body });
  } catch {
    throw new Error(STOPPED_NOTE);
  }
  const answer = await response.json().catch(() => ({ error: "The studio could not do that; its terminal says why." }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { place: answer.place, skipped: answer.skipped, conflict: response.status === 409 });
  return answer;
}

/** Wraps an async handler so that what goes wrong in it is shown. */
const guarded = (handler) => (...given) => handler(...given).catch((error) => status(error.message, true));

function options(select, values, anyLabel) {
  const chosen = select.value, listed = JSON.stringify([anyLabel, values]);
  if (select.dataset.listed === listed) return; // it may be open
  select.dataset.listed = listed;
  show(select, anyLabel && html("option", { value: "" }, anyLabel), values.map((value) => html("option", { value }, value)));
  if (values.includes(chosen)) select.value = chosen;
}

const tiles = (pairs) => pairs.map(([name, ...value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value)));
const hueOf = (name) => [...name].reduce((hue, letter) => (hue * 47 + letter.codePointAt(0)) % 360, 7);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const spaced = (name) => name.replaceAll("_", " ");

/** A round step that marks a span off in about `count` pieces. */
function tickStep(span, count) {
  return [0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120].find((step) => span / step <= count) ?? 300;
}

/** Calls `draw` on every frame while the audio plays, and whenever it moves or stops. */
function followAudio(audio, button, draw) {
  const frame = () => { draw(); if (!audio.paused) requestAnimationFrame(frame); };
  audio.onplay = () => { button.textContent = "Pause"; frame(); };
  audio.onpause = audio.onemptied = () => { button.textContent = "Play"; draw(); };
  audio.onseeking = audio.onended = draw;
  button.onclick = () => (audio.paused ? audio.play().catch(() => {}) : audio.pause());
}

/** Calls `seek` with the x of a press or a drag, measured from the left of the element's drawing. */
function scrubbable(element, seek) {
  element.onpointerdown = element.onpointermove = (event) => {
    const drawing = event.target.closest("svg");
    if (event.buttons === 1 && drawing) seek(event.clientX - drawing.getBoundingClientRect().left);
  };
}

document.addEventListener("pointermove", (event) => {
  const text = event.target instanceof Element && event.target.getAttribute("data-tip"), tip = $("tip");
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${Math.max(0, event.clientY - tip.offsetHeight - 12)}px`;
});
