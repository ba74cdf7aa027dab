// The open take's timeline, and what the pointer does on it.

import { html, measuring, svg } from "studio/dom.js";
import { newId } from "studio/numbers.js";
import { memo, state, update } from "studio/store.js";
import { openDraft, opened, openStep } from "studio/takes/drafts.js";
import { addViseme, moveEdge, selectEdge, selectViseme, trimTo } from "studio/takes/editing.js";
import { current } from "studio/takes/listing.js";
import { look, loopOver, scrub, view, zoom } from "studio/takes/playback.js";
import * as plot from "studio/takes/plot.js";
import { failure, noteLine } from "studio/widgets.js";

/** @typedef {MouseEvent & { currentTarget: HTMLElement }} PlotEvent */

// Each part is described again only when it changes, since the playhead moves at every frame.
const scaleOf = memo((/** @type {[number, number, number, number]} */ ...size) => new plot.Scale(...size));
const soundLanes = memo(plot.soundLanes);
const trackLanes = memo(plot.trackLanes);
const curvesLane = memo(plot.curvesLane);
const curvesLegend = memo(plot.curvesLegend);
const frame = memo(plot.frame);
const laneNames = memo(plot.laneNames);

const currentScale = () => scaleOf(state.editor.plotWidth, state.editor.plotHeight, ...view());
const chosenViseme = () => openStep()?.track.cues[openDraft()?.selected ?? -1]?.[1] ?? "";

export function timeline() {
  const attributes = {
    id: "take-plot",
    tabindex: 0,
    role: "group",
    "aria-label": "Timeline. Left and right choose a viseme",
    drawn: measuring((plotWidth, plotHeight) => update("editor", { plotWidth, plotHeight })),
    onpointerdown: press,
    onpointermove: move,
    onlostpointercapture: () => (drag = null),
    ondblclick: addAtPointer,
    onwheel: turnWheel,
  };
  const { motion } = state.answers;
  return html(
    "div",
    { class: "card timeline" },
    html("div", attributes, drawing() ?? noteLine("plot-note", whyEmpty())),
    motion.error ? noteLine("motion-note", failure(motion.error)) : curvesLegend(motion.value, chosenViseme()),
  );
}

function whyEmpty() {
  if (current()?.take) return failure(state.answers.detail.error);
  return { text: "There is no take to show." };
}

function drawing() {
  const [detail, step, draft, scale] = [opened(), openStep(), openDraft(), currentScale()];
  const motion = state.answers.motion.value;
  if (!detail || !step || !scale.width) return null;
  const { width, height } = scale;
  return svg(
    "svg",
    { width, height, role: "img", "aria-label": "Waveform, spectrogram, visemes, words and curves" },
    soundLanes(scale, detail),
    trackLanes(scale, step, draft?.selected ?? -1, Boolean(draft)),
    motion && curvesLane(scale, motion, chosenViseme()),
    frame(scale, detail, step.trim, state.editor.stretch),
    scale.line(state.editor.time, 2, height, "playhead"),
    laneNames(scale, detail),
  );
}

/** @param {PlotEvent} event */
const timeOf = (event) => currentScale().timeAt(event.clientX - event.currentTarget.getBoundingClientRect().left);

/**
 * A drag belongs to the take that it began on.
 * @type {{ take: unknown, to(time: number): void } | null}
 */
let drag = null;

/** @param {PointerEvent & PlotEvent} event */
function press(event) {
  const step = openStep();
  if (!step || event.button) return;
  const { edge, trim: side, cue } = event.target instanceof SVGElement ? event.target.dataset : {};
  const [from, gesture] = [timeOf(event), newId()];
  const isOnRuler = event.clientY - event.currentTarget.getBoundingClientRect().top < plot.RULER;
  let to = scrub;
  if (edge || side) {
    const grip = (edge ? step.track.cues[Number(edge)][0] : step.trim[Number(side)]) - from;
    if (edge) selectEdge(Number(edge));
    to = (time) => {
      (edge ? moveEdge : trimTo)(Number(edge ?? side), time + grip, gesture);
      scrub(time + grip);
    };
  } else if (event.shiftKey || isOnRuler) to = (time) => loopOver(from, time);
  else if (cue && openDraft()) selectViseme(Number(cue));
  else scrub(from);
  drag = { take: opened()?.sound, to };
  event.currentTarget.setPointerCapture(event.pointerId);
}

/** @param {PointerEvent & PlotEvent} event */
function move(event) {
  if (event.buttons && drag && drag.take === opened()?.sound) drag.to(timeOf(event));
}

/** @param {PlotEvent} event */
function addAtPointer(event) {
  const time = timeOf(event);
  if (time >= 0 && time < (opened()?.duration ?? 0)) addViseme(time);
}

/** @param {WheelEvent & PlotEvent} event */
function turnWheel(event) {
  const sideways = event.shiftKey ? event.deltaY || event.deltaX : event.deltaX;
  if (!opened() || !(event.ctrlKey || sideways)) return;
  event.preventDefault();
  const [from, to] = view();
  if (event.ctrlKey) zoom(Math.exp(event.deltaY / 400), timeOf(event));
  else look(from + (sideways * (to - from)) / state.editor.plotWidth, to - from);
}
