"use strict";
// One take on one time axis: its sound and trim, the spectrogram, words, visemes and a rig's curves. It only draws.

const PLOT_LEFT = 104;
const VISEME_SOUNDS = {
  sil: "rest", PP: "p b m", FF: "f v", TH: "th", DD: "t d", kk: "k g", CH: "ch j sh", SS: "s z", nn: "n l", RR: "r",
  aa: "father", E: "bed", ih: "sit, see", oh: "go", ou: "too, w",
};
const VOWEL_COLOURS = { aa: "aa", E: "ee", ee: "ee", ih: "ih", oh: "oh", ou: "ou" };
const endOfCue = (track, index) => track.cues[index + 1]?.[0] ?? track.duration;

/** `view` is the stretch of time in sight. Gives back the scale, and a way to move the playhead. */
function plotTake(holder, { take, draft, motion, view, selected, stretch, editable }) {
  const width = holder.clientWidth, height = holder.clientHeight, left = PLOT_LEFT, right = width - 14;
  const [start, end] = view, span = end - start, x = (t) => left + ((t - start) / span) * (right - left);
  const spare = height - 128, labels = [], parts = [], tops = {};
  const box = (from, to, top, size, attributes) => svg("rect", { x: x(from), y: top, width: Math.max(0, x(to) - x(from)), height: size, ...attributes });
  const inSight = (from, to) => to >= start && from <= end;
  let y = 24;

  function lane(name, size, draw) {
    tops[name] = y;
    labels.push(svg("text", { x: 12, y: y + size / 2 + 4 }, name));
    parts.push(draw(y, size));
    y += size + 4;
  }
  const caption = (text, from, to, baseline, kind) => x(to) - x(from) > (text.length + (text.match(/[\u2e80-\ud7ff]/g)?.length ?? 0)) * 6.2
    && svg("text", { class: kind, x: (x(from) + x(to)) / 2, y: baseline, "text-anchor": "middle" }, text);

  const sound = take.picture;
  lane(take.recording ? "Recording" : "Take", Math.min(70, spare * 0.2), (top, size) => {
    const at = (index) => x(sound.start + (index / sound.peaks.length) * (sound.end - sound.start));
    const shown = sound.peaks.map((peak, index) => [at(index), (Math.min(100, peak) / 200) * size + 0.3]);
    const edge = (sign) => shown.map(([px, half]) => `${px.toFixed(1)},${(top + size / 2 + sign * half).toFixed(1)}`);
    return svg("polygon", { class: "wave", points: [...edge(-1), ...edge(1).reverse()].join(" ") });
  });
  lane("Spectrogram", spare * 0.44, (top, size) => svg("image", {
    href: sound.spectrogram, x: x(sound.start), y: top, width: x(sound.end) - x(sound.start), height: size, preserveAspectRatio: "none",
  }));
  const underSound = y - 4;
  lane("Visemes", 44, (top, size) => draft.track.cues.map(([from, name, strength], index) => {
    const to = endOfCue(draft.track, index), colour = `var(--${VOWEL_COLOURS[name] ?? (/PP|FF/.test(name) ? "lips" : "muted")})`;
    return inSight(from, to) && svg("g", { class: index === selected ? "cue selected" : "cue", "data-viseme": name },
      index === selected && box(from, to, tops.Spectrogram, underSound - tops.Spectrogram, { class: "lit" }),
      name !== "sil" && box(from, to, top + size * (1 - strength), size * strength, { class: "strength", style: { fill: colour } }),
      box(from, to, top, size, { class: "slot", "data-cue": index, "data-tip": `${name} (${VISEME_SOUNDS[name]}), ${from.toFixed(2)} to ${to.toFixed(2)} s` }),
      name !== "sil" && caption(name, from, to, top + size / 2 + 4, "strong"),
      svg("line", { class: "boundary", x1: x(from), x2: x(from), y1: tops.Spectrogram, y2: underSound }));
  }));
  lane("Words", 22, (top, size) => draft.spans.filter(([from, to]) => inSight(from, to)).map(([from, to, text]) => [
    box(from, to, top, size, { class: "word", rx: 4, "data-tip": text }), caption(text, from, to, top + size / 2 + 4, "strong")]));
  lane("", height - y - 8, (top, size) => {
    const total = (values) => values.reduce((sum, value) => sum + value, 0), colours = ["aa", "ou", "ih", "oh", "ee", "lips"];
    const curves = Object.entries(motion.controls).filter(([name, values]) => values.length && !/^sil$|Right$|^(brow|eye|cheek|nose)/.test(name));
    const named = curves.toSorted((a, b) => total(b[1]) - total(a[1])).slice(0, Math.min(colours.length, Math.floor(size / 14)));
    const first = Math.max(0, Math.floor(start * motion.rate)), last = Math.ceil(end * motion.rate) + 1;
    return curves.map((curve) => {
      const [name, values] = curve, place = curves.filter((other) => named.includes(other)).indexOf(curve);
      const colour = `var(--${place < 0 ? "faint" : (curves.length <= 5 && VOWEL_COLOURS[name]) || colours[place]})`;
      if (place >= 0) labels.push(svg("text", { x: 12, y: top + 14 * place + 12, style: { fill: colour, fontWeight: 600 } }, name.replace(/^mouth(?=[A-Z])|Left$/g, "")));
      const points = values.slice(first, last).map((value, at) => `${x((first + at) / motion.rate).toFixed(1)},${(top + size * (1 - value / 100)).toFixed(1)}`);
      return svg("polyline", { class: "curve", style: { stroke: colour }, points: points.join(" "), "data-tip": name });
    });
  });

  const [trimStart, trimEnd] = draft.trim, step = tickStep(span, 12);
  for (const [from, to] of [[start, trimStart], [trimEnd, end]]) {
    parts.push(box(from, to, 22, height, { class: "trimmed" }), take.recording && caption("trimmed", from, to, 38, ""));
  }
  if (stretch) parts.push(box(stretch[0], stretch[1], 2, 18, { class: "stretch", rx: 3 }));
  for (let tick = Math.ceil(start / step); tick * step <= end; tick++) {
    parts.push(svg("line", { class: "rule", x1: x(tick * step), x2: x(tick * step), y1: 6, y2: 22 }), svg("text", { x: x(tick * step) + 4, y: 15 }, `${+(tick * step).toFixed(2)} s`));
  }
  if (editable) {
    parts.push(draft.track.cues.map(([time], index) => {
      const reach = clamp(Math.min(x(endOfCue(draft.track, index)) - x(time), x(time) - x(draft.track.cues[index - 1]?.[0] ?? 0)) / 4, 1.5, 5);
      return index > 0 && inSight(time, time) && svg("rect", { class: "edge", "data-edge": index, x: x(time) - reach, y: tops.Visemes, width: 2 * reach, height: 44 });
    }));
  }
  if (editable && take.trimmable) {
    parts.push(draft.trim.map((time, side) => [svg("line", { class: "trim-line", x1: x(time), x2: x(time), y1: 22, y2: height }),
      svg("rect", { class: "trim", "data-trim": side, "data-tip": `Drag to trim the ${side ? "end" : "start"}`, x: x(time) - 5, y: 24, width: 10, height: tops.Spectrogram - 28, rx: 4 })]));
  }
  const playhead = svg("line", { class: "playhead", y1: 2, y2: height });
  show(holder, svg("svg", { width, height, role: "img", "aria-label": "Waveform, spectrogram, visemes, words and curves" },
    parts, playhead, svg("rect", { class: "margin", width: left - 6, height }), labels));
  return {
    timeAt: (px) => start + ((px - left) / (right - left)) * span,
    moveTo: (t) => fill(playhead, { x1: x(t), x2: x(t) }, []),
    rulerHeight: 22,
  };
}
