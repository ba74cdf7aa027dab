// The open take's face, at the playhead.

import { html } from "studio/dom.js";
import { drawnFace } from "studio/face.js";
import { memo, state, update } from "studio/store.js";
import { opened } from "studio/takes/drafts.js";
import { button } from "studio/widgets.js";

/** @import { Shape } from "studio/dom.js" */
/** @import { Detail, Motion, Stage } from "studio/takes/types.js" */

export const toggleFaceSize = () => update("editor", { isFaceLarge: !state.editor.isFaceLarge });

/** @param {string} character */
export function portrait(character) {
  const { time, isAtRest, stage, isFaceLarge } = state.editor;
  return posed(character, stage, isFaceLarge, opened(), state.answers.motion.value, isAtRest ? null : time);
}

/** @type {(character: string, stage: Stage | null, isLarge: boolean, detail: Detail | null, motion: Motion | null, time: number | null) => Shape} */
const posed = memo((character, stage, isLarge, detail, motion, time) => {
  const frame = time === null ? -1 : Math.round(time * (motion?.rate ?? 0));
  const controls = Object.fromEntries(
    Object.entries(motion?.controls ?? {}).map(([name, values]) => [name, (values[frame] ?? 0) / 100]),
  );
  const [mood, weight] = detail && time !== null ? detail.expression : ["", 0];
  const drawn = () => stage?.pose("browInnerUp" in controls || !mood ? controls : { [mood]: weight, ...controls });
  const label = isLarge ? "Make the face small" : "Enlarge the face";
  return html(
    "div",
    { id: "take-face", class: isLarge ? "portrait large" : "portrait", drawn },
    stage ? stage.canvas : drawnFace("take-face", character, controls, mood, weight),
    button(isLarge ? "⤡" : "⤢", toggleFaceSize, {
      id: "face-size",
      class: "quiet",
      "aria-label": label,
      "data-tip": `${label} (Z)`,
    }),
  );
});
