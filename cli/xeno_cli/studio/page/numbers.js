/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/**
 * A round number of seconds that marks a span off in about `count` pieces.
 * @type {(span: number, count: number) => number}
 */
export const tickStep = (span, count) =>
  [0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120].find((step) => span / step <= count) ?? 300;

/** @param {string} name */
export const hueOf = (name) => [...name].reduce((hue, letter) => (hue * 47 + (letter.codePointAt(0) ?? 0)) % 360, 7);

/** `crypto.randomUUID` is missing from a report that is read over plain HTTP. */
export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
