// Words and numbers as the page shows them.

import { html } from "studio/dom.js";

/** @import { Content } from "studio/dom.js" */

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/**
 * The attributes for a user's words. Their direction is that of most of them, and `lang` picks the forms of Han
 * characters.
 * @param {string} text
 */
export function writtenIn(text, lang = "") {
  const words = text.split(/\s+/).filter((word) => /\p{L}/u.test(word));
  const turned = words.filter((word) => RIGHT_TO_LEFT.test(word)).length;
  return { dir: turned && 2 * turned >= words.length ? "rtl" : "ltr", lang };
}

/**
 * Words that stand in a longer line, and cannot reorder the rest of it.
 * @type {(text: string, lang?: string) => Content}
 */
export const phrase = (text, lang) =>
  text && html("bdi", writtenIn(text, lang), text.replace(/[\u2066-\u2069\u2029]/g, ""));

/** @type {(...parts: Content[]) => Content} */
export const dotted = (...parts) =>
  parts.filter(Boolean).map((part, at) => [at > 0 && " · ", typeof part === "string" ? phrase(part) : part]);

/**
 * Text as it is searched: without case, accents or apostrophes, and with one kind of quote, dash and ellipsis.
 * @param {string} text
 */
export const plain = (text) =>
  text
    .replace(/['‘’‛ʼ`´]/g, "")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[“”„«»]/g, '"')
    .replace(/[‐-―−]/g, "-")
    .normalize("NFC");

/**
 * Tells whether a text, made `plain`, has every word of the search.
 * @param {string} search
 * @returns {(text: string) => boolean}
 */
export function matcher(search) {
  const words = plain(search).split(/\s+/);
  return (text) => words.every((word) => text.includes(word));
}

/** @param {string} name such as `off_script` */
export const spaced = (name) => name.replaceAll("_", " ");

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * About how many pixels a label takes in a drawing. Chinese, Japanese and Korean letters are twice as wide as others.
 * @param {string} text
 */
export const widthOf = (text) => (text.length + (text.match(/[\u2e80-\ud7ff]/g)?.length ?? 0)) * 6.4;
