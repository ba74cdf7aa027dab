// A drawn face, posed by a rig's controls.

import { svg } from "studio/dom.js";
import { clamp, hueOf } from "studio/numbers.js";

/** @typedef {typeof AT_REST} Look */

const AT_REST = {
  wide: 15,
  high: 0,
  jaw: 0,
  smile: 1,
  round: 0,
  press: 0,
  tuck: 0,
  tongue: 0,
  bite: 0,
  brow: 0,
  slant: 0,
  lids: 1,
  blush: 0.12,
};
// What each control adds to the drawing. ARKit's come in pairs, and each side adds this much.
/** @type {Record<string, Partial<Look>>} */
const LOOKS = {
  aa: { wide: 2, high: 25, jaw: 1 },
  ih: { wide: 8, high: 9, jaw: 0.3 },
  ou: { wide: -10, high: 11, round: 1, jaw: 0.3 },
  ee: { wide: 6, high: 16, jaw: 0.6 },
  E: { wide: 6, high: 16, jaw: 0.6 },
  oh: { wide: -6, high: 22, round: 1, jaw: 0.8 },
  PP: { press: 1, jaw: 0.2 },
  FF: { tuck: 1, high: 4 },
  TH: { high: 8, tongue: 1 },
  DD: { wide: 2, high: 8 },
  kk: { wide: 2, high: 11, jaw: 0.3 },
  CH: { wide: -4, high: 9, round: 0.5, bite: 1 },
  SS: { wide: 5, high: 6, bite: 1 },
  nn: { high: 7 },
  RR: { wide: -5, high: 9, round: 0.6 },
  jawOpen: { high: 30, jaw: 1.4 },
  mouthClose: { high: -30 },
  mouthPress: { press: 0.7 },
  mouthRollLower: { tuck: 1.25 },
  mouthRollUpper: { tuck: -1.25 },
  mouthFunnel: { wide: -4, high: 4, round: 0.9 },
  mouthPucker: { wide: -9, round: 0.8 },
  mouthStretch: { wide: 7 },
  tongueOut: { tongue: 3 },
  mouthLowerDown: { high: 5 },
  mouthUpperUp: { high: 3 },
  mouthSmile: { smile: 4, wide: 2 },
  mouthFrown: { smile: -4 },
  browInnerUp: { brow: -3, slant: -6 },
  browOuterUp: { brow: -3, slant: 3 },
  browDown: { brow: 2, slant: 4 },
  cheekSquint: { blush: 0.4 },
  eyeBlink: { lids: -0.5 },
  eyeSquint: { lids: -0.45 },
  eyeWide: { lids: 0.25 },
  blink: { lids: -1 },
};
/** @type {Record<string, Partial<Look>>} */
const MOODS = {
  happy: { smile: 5, brow: -2, lids: -0.4, blush: 0.38 },
  angry: { smile: -4, slant: 7, brow: 3, lids: -0.3 },
  sad: { smile: -6, slant: -6, lids: -0.3 },
  relaxed: { smile: 2, brow: 1, lids: -0.55 },
  surprised: { brow: -7, slant: -2, lids: 0.35 },
};
const FRINGES = [
  "M26 74Q20 14 80 14T134 74Q128 52 112 42Q84 58 46 46Q32 56 26 74Z",
  "M26 76Q18 12 80 14T134 76Q126 46 82 34Q36 46 26 76Z",
  "M26 70L20 40L36 38L40 16L60 22L76 6L92 20L116 14L122 36L140 40L134 70L120 48L102 52L88 42L68 52L52 44L38 52Z",
];
const INK = "#33252a";
const STROKE = { fill: "none", stroke: INK, "stroke-width": 3, "stroke-linecap": "round" };

/**
 * A rig that has no brows of its own shows the row's expression as `mood`.
 * @param {string} id
 * @param {string} name
 * @param {Record<string, number>} controls
 */
export function drawnFace(id, name, controls, mood = "", weight = 0) {
  const look = lookOf(controls, "browInnerUp" in controls ? "" : mood, weight);
  const hue = hueOf(name);
  const hair = `hsl(${hue} 42% 42%)`;
  const skin = `hsl(26 58% ${[84, 76, 66][hue % 3]}%)`;
  const chin = 151 + 8 * Math.min(1, look.jaw);
  const [y, slant] = [66 + look.brow, look.slant / 2];
  const attributes = {
    viewBox: "0 0 160 160",
    role: "img",
    class: "face",
    "aria-label": `${name}'s face`,
    "data-expression": mood,
    "data-pressed": look.press.toFixed(2),
    "data-opening": (look.high / 25).toFixed(2),
  };
  return svg(
    "svg",
    attributes,
    svg("circle", { cx: 80, cy: 76, r: 62, fill: hair }),
    svg("path", { fill: skin, d: `M27 76Q27 24 80 24T133 76Q133 ${chin - 2} 80 ${chin}Q27 ${chin - 2} 27 76Z` }),
    svg("path", { d: FRINGES[(hue >> 2) % 3], fill: hair }),
    svg("path", { ...STROKE, d: "M80 92l-3 8h5", "stroke-width": 1.8, opacity: 0.4 }),
    [44, 116].map((cx) => svg("ellipse", { cx, cy: 101, rx: 9, ry: 5, fill: "#e8707a", opacity: look.blush })),
    [58, 102].map((cx) => svg("ellipse", { cx, cy: 82, rx: 5.5, ry: 7 * Math.max(0.12, look.lids), fill: INK })),
    svg("path", {
      ...STROKE,
      d: `M48 ${y - slant}Q58 ${y - 3} 68 ${y + slant}M112 ${y - slant}Q102 ${y - 3} 92 ${y + slant}`,
    }),
    mouth(`${id}-mouth`, look),
  );
}

/** @type {(controls: Record<string, number>, mood: string, weight: number) => Look} */
function lookOf(controls, mood, weight) {
  /** @type {Look & Record<string, number>} */
  const look = { ...AT_REST };
  /** @type {(parts: Partial<Look> | undefined, amount: number) => void} */
  const add = (parts, amount) => {
    for (const [part, size] of Object.entries(parts ?? {})) look[part] += size * amount;
  };
  for (const [control, amount] of Object.entries(controls)) add(LOOKS[control.replace(/Left$|Right$/, "")], amount);
  add(MOODS[mood], weight);
  for (const part of ["round", "press", "tuck", "tongue", "bite"]) look[part] = clamp(look[part], 0, 1);
  return { ...look, wide: Math.max(5, look.wide), high: Math.max(0, look.high) * (1 - 0.5 * look.tuck) };
}

/**
 * @param {string} id
 * @param {Look} look
 */
function mouth(id, { wide, high, smile, round, press, tuck, tongue, bite }) {
  const middle = 118 + high * 0.2;
  const corner = middle - smile * (1 - round);
  const pull = wide * (0.55 + 0.45 * round);
  const top = middle - high * (0.3 + 0.3 * round) + smile / 3;
  const bottom = middle + high * (0.95 - 0.3 * round) + smile / 3;
  const [upper, lower] = [top, bottom].map((y) => corner + (y - corner) * 0.75);
  const full = 1 - 0.8 * press;
  const bared = Math.min(3.5, high / 3) * (1 - round * (1 - bite));
  /** @type {(from: number, y: number) => string} */
  const lip = (from, y) => `C${80 + from * pull} ${y} ${80 - from * pull} ${y} ${80 - from * wide} ${corner}`;
  /** @type {(above: number, below: number) => string} */
  const outline = (above, below) => `M${80 - wide} ${corner}${lip(-1, top - above)}${lip(1, bottom + below)}Z`;
  /** @type {(y: number, size: number) => string} */
  const teeth = (y, size) => `M${80 - wide * 0.7} ${y}h${wide * 1.4}v${size}h${-wide * 1.4}Z`;
  /** @type {(colour: string, width: number) => object} */
  const painted = (colour, width) => ({
    fill: colour,
    stroke: colour,
    "stroke-width": width,
    "stroke-linejoin": "round",
  });
  const creases = `M${79 - wide} ${corner - 3}q-2.5 3 0 6M${81 + wide} ${corner - 3}q2.5 3 0 6`;
  const bitten = tuck > 0.3 ? tuck * (lower - upper + 1.5) : 0;
  return [
    svg("path", { ...painted("#b5525c", 1.5 + 4 * round), d: outline(3 * full, 4.5 * full * (1 - 0.6 * tuck)) }),
    svg("path", { ...painted("#4a1823", 1.2), d: outline(0, 0) }),
    svg("clipPath", { id }, svg("path", { d: outline(0, 0) })),
    svg(
      "g",
      { "clip-path": `url(#${id})` },
      svg("ellipse", {
        fill: "#e0767d",
        cx: 80,
        cy: lower - high * (0.05 + 0.25 * tongue),
        rx: wide * 0.5,
        ry: high * (0.22 + 0.12 * tongue),
      }),
      svg("path", { fill: "#fff", d: teeth(upper, bared) + teeth(lower, -bared * bite) }),
    ),
    svg("rect", { fill: "#fff", rx: 1.5, x: 80 - wide * 0.5, y: upper, width: wide, height: bitten }),
    svg("path", { ...STROKE, "stroke-width": 1.4, d: creases, opacity: 0.6 * press }),
  ];
}
