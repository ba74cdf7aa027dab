"use strict";
// One take on one time axis: its recording and trim, the baked sound, words, visemes and curves.

/** Draws into `holder`, and gives back the scale and a way to move the playhead. */
function plotTake(holder, take) {
  const width = holder.clientWidth, height = holder.clientHeight, left = 84, right = width - 14;
  const reach = Math.max(0.6, take.duration / 2); // of a long silence, enough to see that it is one
  const start = Math.max(take.recording?.start ?? 0, -reach), end = Math.min(take.recording?.end ?? 0, take.duration + reach);
  const span = Math.max(end, take.duration) - start, x = (t) => left + ((t - start) / span) * (right - left);
  const parts = [], tall = (height - 100) / (take.recording ? 4 : 3.4);
  let y = 10;

  function lane(name, size, draw) {
    parts.push(svg("text", { x: 12, y: y + size / 2 + 4 }, name), draw(y, size));
    y += size + 4;
    parts.push(svg("line", { class: "rule", x1: left, x2: right, y1: y - 2, y2: y - 2 }));
  }
  const wave = (sound, kind) => (top, size) => {
    const at = (index) => x(sound.start + (index / sound.peaks.length) * (sound.end - sound.start));
    const shown = sound.peaks.map((peak, index) => [at(index), (Math.min(100, peak) / 200) * size + 0.3]).filter(([px]) => px >= left && px <= right);
    const edge = (sign) => shown.map(([px, half]) => `${px.toFixed(1)},${(top + size / 2 + sign * half).toFixed(1)}`);
    return svg("polygon", { class: `wave ${kind}`, points: [...edge(-1), ...edge(1).reverse()].join(" ") });
  };
  const spans = (entries, kind) => (top, size) => entries.map(([from, to, text]) => {
    const room = Math.max(1, x(to) - x(from) - 1);
    return svg("g", {}, svg("rect", { class: "word", x: x(from), y: top, width: room, height: size, rx: 3, "data-tip": text }),
      room > (text.length + (text.match(/[\u2e80-\ud7ff]/g)?.length ?? 0)) * 6 && svg("text", { class: kind, x: x(from) + room / 2, y: top + size / 2 + 4, "text-anchor": "middle" }, text));
  });

  if (take.recording) lane("Recording", tall, (top, size) => [wave(take.recording, "source")(top, size),
    [[left, x(0)], [x(take.duration), right]].filter(([from, to]) => to > from + 1).map(([from, to]) => [
      svg("rect", { class: "trimmed", x: from, y: top, width: to - from, height: size }),
      to - from > 56 && svg("text", { x: (from + to) / 2, y: top + 14, "text-anchor": "middle" }, "trimmed")]).flat()]);
  if (take.wave) lane("Take", tall * (take.recording ? 1 : 1.4), wave(take.wave, ""));
  lane("Words", 24, spans(take.words, "strong"));
  const visemes = take.visemes.map(([from, name], index) => [from, take.visemes[index + 1]?.[0] ?? take.duration, name]);
  lane("Visemes", 20, spans(visemes.filter(([, , name]) => name !== "sil"), ""));
  lane("", tall * 2, (top, size) => Object.entries(take.curves).flatMap(([shape, keys], index) => [
    svg("text", { x: 12, y: top + size / 2 + 16 * (index - 2) + 4, style: { fill: `var(--${shape})`, fontWeight: 600 } }, `● ${shape}`),
    svg("polyline", { class: "curve", style: { stroke: `var(--${shape})` }, points: keys.map(([t, weight]) => `${x(t)},${top + size * (1 - weight)}`).join(" ") })]));

  const step = tickStep(span, 12);
  for (let tick = Math.ceil(start / step); tick * step <= start + span; tick++) {
    parts.push(svg("text", { x: x(tick * step), y: y + 14, "text-anchor": "middle" }, `${+(tick * step).toFixed(2)} s`));
  }
  const playhead = svg("line", { class: "playhead", x1: x(0), x2: x(0), y1: 4, y2: y });
  show(holder, svg("svg", { width, height, role: "img", "aria-label": "Waveform, words, visemes and mouth curves" }, parts, playhead));
  return { timeAt: (px) => start + ((px - left) / (right - left)) * span, moveTo: (t) => fill(playhead, { x1: x(t), x2: x(t) }, []) };
}
