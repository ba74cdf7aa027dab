// Draws one take on one time axis: its sound and trim, the spectrogram, visemes, words and a rig's curves.

import { classes, html, svg } from "studio/dom.js";
import { clamp, tickStep } from "studio/numbers.js";
import { endOfCue } from "studio/takes/draft.js";
import { colourOf, VISEMES } from "studio/takes/visemes.js";
import { widthOf } from "studio/text.js";

/** @import { Attributes, Shape } from "studio/dom.js" */
/** @import { Detail, Motion, Step } from "studio/takes/types.js" */
/** @import { Span } from "studio/types.js" */
/** @typedef {{ top: number, size: number }} Lane */

export const RULER = 22;
const LEFT = 96;
const RIGHT = 14;
const VISEMES_HEIGHT = 40;
const WORDS_HEIGHT = 20;
const GAP = 4;

/** Where times and lanes are, in a drawing of this size that shows from `start` to `end`. */
export class Scale {
  /**
   * @param {number} width
   * @param {number} height
   * @param {number} start
   * @param {number} end
   */
  constructor(width, height, start, end) {
    this.width = width;
    this.height = height;
    this.start = start;
    this.end = end;
    let next = RULER + 2;
    /** @type {(size: number) => Lane} */
    const lane = (size) => {
      const top = next;
      next += size + GAP;
      return { top, size };
    };
    const spare = Math.max(0, height - next - VISEMES_HEIGHT - WORDS_HEIGHT - 5 * GAP);
    this.wave = lane(Math.min(80, spare * 0.22));
    this.spectrogram = lane(spare * 0.4);
    this.visemes = lane(VISEMES_HEIGHT);
    this.words = lane(WORDS_HEIGHT);
    this.curves = lane(Math.max(0, height - next - GAP));
  }

  /** @param {number} time */
  x(time) {
    return LEFT + ((time - this.start) / (this.end - this.start)) * (this.width - LEFT - RIGHT);
  }

  /** @param {number} x */
  timeAt(x) {
    return this.start + ((x - LEFT) / (this.width - LEFT - RIGHT)) * (this.end - this.start);
  }

  /** @type {(from: number, to: number) => boolean} */
  shows = (from, to) => to >= this.start && from <= this.end;

  /** @type {(from: number, to: number, lane: Lane, attributes: Attributes<SVGRectElement>) => Shape} */
  box = (from, to, { top, size }, attributes) =>
    svg("rect", {
      x: this.x(from),
      y: top,
      width: Math.max(0, this.x(to) - this.x(from)),
      height: size,
      ...attributes,
    });

  /** @type {(time: number, top: number, bottom: number, kind: string) => Shape} */
  line = (time, top, bottom, kind) =>
    svg("line", { class: kind, x1: this.x(time), x2: this.x(time), y1: top, y2: bottom });

  /**
   * It is left out if it does not fit.
   * @type {(text: string, from: number, to: number, lane: Lane, kind?: string) => Shape | false}
   */
  caption = (text, from, to, { top, size }, kind = "strong") =>
    this.x(to) - this.x(from) > widthOf(text) + 4 &&
    svg("text", { class: kind, x: this.x((from + to) / 2), y: top + size / 2 + 4, "text-anchor": "middle" }, text);
}

/** @type {(scale: Scale, detail: Detail) => Shape} */
export function soundLanes(scale, { picture }) {
  const { top, size } = scale.wave;
  const step = (picture.end - picture.start) / picture.peaks.length;
  /** @param {number} sign */
  const edge = (sign) =>
    picture.peaks.map((peak, at) => {
      const half = (Math.min(100, peak) / 200) * size + 0.3;
      return `${scale.x(picture.start + at * step).toFixed(1)},${(top + size / 2 + sign * half).toFixed(1)}`;
    });
  const [left, right] = [scale.x(picture.start), scale.x(picture.end)];
  const clips = picture.clips
    .filter((time) => scale.shows(time, time))
    .map((time) => `M${scale.x(time).toFixed(1)} ${top}v${size}`);
  return svg(
    "g",
    {},
    svg("polygon", { class: "wave", points: [...edge(-1), ...edge(1).reverse()].join(" ") }),
    clips.length > 0 && svg("path", { class: "clip", d: clips.join(""), "data-tip": "The recording is clipped here" }),
    svg("image", {
      href: picture.spectrogram,
      x: left,
      y: scale.spectrogram.top,
      width: right - left,
      height: scale.spectrogram.size,
      preserveAspectRatio: "none",
    }),
  );
}

/** @type {(scale: Scale, step: Step, selected: number, isEditable: boolean) => Shape} */
export function trackLanes(scale, { track, spans }, selected, isEditable) {
  const { visemes: lane, spectrogram, words } = scale;
  const cues = track.cues.flatMap(([from, name, strength], index) => {
    const to = endOfCue(track, index);
    if (!scale.shows(from, to)) return [];
    const tip = `${name} (${VISEMES[name].sounds}), ${from.toFixed(2)} to ${to.toFixed(2)} s`;
    const filled = { top: lane.top + lane.size * (1 - strength), size: lane.size * strength };
    return svg(
      "g",
      { class: classes("cue", index === selected && "selected"), "data-viseme": name, style: colourOf(name) },
      index === selected && scale.box(from, to, spectrogram, { class: "lit" }),
      name !== "sil" && scale.box(from, to, filled, { class: "strength" }),
      scale.box(from, to, lane, { class: "slot", "data-cue": index, "data-tip": tip }),
      name !== "sil" && scale.caption(name, from, to, lane),
      scale.line(from, spectrogram.top, spectrogram.top + spectrogram.size, "boundary"),
    );
  });
  const edges = track.cues.flatMap(([time], index) => {
    if (!isEditable || !index || !scale.shows(time, time)) return [];
    const x = scale.x(time);
    const reach = clamp(
      Math.min(scale.x(endOfCue(track, index)) - x, x - scale.x(track.cues[index - 1][0])) / 4,
      1.5,
      5,
    );
    return svg("rect", {
      class: "edge",
      "data-edge": index,
      x: x - reach,
      y: lane.top,
      width: 2 * reach,
      height: lane.size,
    });
  });
  const said = spans
    .filter(([from, to]) => scale.shows(from, to))
    .map(([from, to, text]) => [
      scale.box(from, to, words, { class: "word", rx: 4, "data-tip": text }),
      scale.caption(text, from, to, words),
    ]);
  return svg("g", {}, svg("g", {}, cues), svg("g", {}, edges), svg("g", {}, said));
}

/**
 * Those that move in this take. With a viseme chosen, the ones that show it stand out.
 * @type {(motion: Motion, viseme: string) => (Motion["curves"][number] & { look: Attributes<Element> })[]}
 */
const movingCurves = (motion, viseme) =>
  motion.curves
    .filter(({ control }) => motion.controls[control].length)
    .map((curve) => {
      const emphasis = viseme && viseme !== "sil" && (curve.shows.includes(viseme) ? "main" : "faded");
      return {
        ...curve,
        look: {
          class: classes("curve", curve.dashed && "dashed", emphasis),
          style: colourOf(curve.viseme),
          "data-control": curve.control,
        },
      };
    });

/** @type {(scale: Scale, motion: Motion, viseme: string) => Shape} */
export function curvesLane(scale, motion, viseme) {
  const { top, size } = scale.curves;
  const [first, last] = [
    Math.max(0, Math.floor(scale.start * motion.rate)),
    Math.max(0, Math.ceil(scale.end * motion.rate) + 1),
  ];
  const lines = movingCurves(motion, viseme).map(({ control, look }) => {
    const points = motion.controls[control]
      .slice(first, last)
      .map(
        (value, at) =>
          `${scale.x((first + at) / motion.rate).toFixed(1)},${(top + size * (1 - value / 100)).toFixed(1)}`,
      );
    return svg("polyline", { ...look, points: points.join(" "), "data-tip": control });
  });
  return svg("g", {}, lines);
}

/** @type {(motion: Motion | null, viseme: string) => Shape} */
export const curvesLegend = (motion, viseme) =>
  html(
    "ul",
    { id: "take-legend", "aria-label": "The rig's curves" },
    motion && movingCurves(motion, viseme).map(({ control, look }) => html("li", look, control.replace(/Left$/, ""))),
  );

/**
 * The ruler, what is trimmed away, and the handles for that.
 * @type {(scale: Scale, detail: Detail, trim: Span, stretch: Span | null) => Shape}
 */
export function frame(scale, detail, trim, stretch) {
  const { start, end, height, wave } = scale;
  const step = tickStep(end - start, scale.width / 70);
  const ticks = [];
  for (let tick = Math.ceil(start / step); tick * step <= end; tick++) {
    const time = tick * step;
    ticks.push(
      scale.line(time, 6, RULER, "rule"),
      svg("text", { x: scale.x(time) + 4, y: 15 }, `${+time.toFixed(2)} s`),
    );
  }
  const trimmed = [
    [scale.timeAt(LEFT - 6), trim[0]],
    [trim[1], scale.timeAt(scale.width)],
  ].map(([from, to]) => [
    scale.box(from, to, { top: RULER, size: height }, { class: "trimmed" }),
    detail.recording && scale.caption("trimmed", from, to, { top: RULER, size: 20 }, ""),
  ]);
  const handles = trim.map((time, side) => [
    scale.line(time, RULER, height, "trim-line"),
    svg("rect", {
      class: "trim",
      "data-trim": side,
      "data-tip": `Drag to trim the ${side ? "end" : "start"}`,
      x: scale.x(time) - 5,
      y: wave.top,
      width: 10,
      height: wave.size,
      rx: 4,
    }),
  ]);
  return svg(
    "g",
    {},
    trimmed,
    stretch && scale.box(...stretch, { top: 2, size: RULER - 4 }, { class: "stretch", rx: 3 }),
    svg("g", {}, ticks),
    svg("g", {}, detail.editing?.trimmable && handles),
  );
}

/** @type {(scale: Scale, detail: Detail) => Shape} */
export function laneNames(scale, { recording, picture }) {
  /** @type {(name: string, lane: Lane, lower?: number, kind?: string) => Shape} */
  const label = (name, { top, size }, lower = 0, kind = "") =>
    svg("text", { class: kind, x: 10, y: top + size / 2 + 4 + lower }, name);
  const isClipped = picture.clips.length > 0;
  return svg(
    "g",
    {},
    svg("rect", { class: "margin", width: LEFT - 6, height: scale.height }),
    label(recording ? "Recording" : "Take", scale.wave, isClipped ? -6 : 0),
    isClipped && label("clipped", scale.wave, 7, "error"),
    label("Spectrogram", scale.spectrogram),
    label("Visemes", scale.visemes),
    label("Words", scale.words),
    label("Curves", scale.curves),
  );
}
