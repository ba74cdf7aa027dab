// Makes an audio element do what the state says. It plays nothing else, so the sound is always the one that is shown.

import { watch } from "studio/store.js";

/** @import { Span } from "studio/types.js" */

/**
 * @typedef {object} Playback
 * @property {string} url
 * @property {number} start The time at which the file begins.
 * @property {Span} span What is played.
 * @property {number} time
 * @property {boolean} isPlaying
 * @property {boolean} [loops]
 * @property {number} [rate]
 */

/**
 * @param {string} id
 * @param {() => Playback | null} wanted
 * @param {{ moved(time: number): void, stopped(): void, ended(): void }} tell
 */
export function makePlayer(id, wanted, tell) {
  const audio = Object.assign(new Audio(), { id });
  let url = "";
  let isRunning = false;
  /** The time that the element was last known to be at. If the state has another, someone has moved the playhead. */
  let knownTime = 0;
  let frame = 0;
  let timer = 0;

  /** @type {(playback: Playback, time: number) => void} */
  function playFrom({ start }, time) {
    isRunning = true;
    audio.currentTime = Math.max(0, time - start);
    audio.play().catch(() => {}); // it was paused or replaced before it began, or `onerror` says so
    report(time);
    schedule(Infinity);
  }

  /** @param {number} time */
  function report(time) {
    knownTime = time;
    tell.moved(time);
  }

  /** @param {number} left seconds until the end, for which a frame is too coarse */
  function schedule(left) {
    cancelAnimationFrame(frame);
    clearTimeout(timer);
    frame = requestAnimationFrame(tick);
    timer = setTimeout(tick, Math.max(4, 1000 * Math.min(1, left / audio.playbackRate)));
  }

  function tick() {
    const playback = wanted();
    if (!isRunning || !playback) return;
    const [from, to] = playback.span;
    const time = audio.readyState ? Math.min(audio.currentTime + playback.start, to) : knownTime;
    const left = audio.ended ? 0 : to - time;
    if (left >= 0.004 || audio.seeking) {
      report(time);
      schedule(left);
    } else if (playback.loops) playFrom(playback, from);
    else tell.ended();
  }

  function pause() {
    isRunning = false;
    audio.pause();
  }

  watch(() => {
    const playback = wanted();
    if ((playback?.url ?? "") !== url) {
      pause();
      url = playback?.url ?? "";
      if (url) audio.src = url;
      else audio.removeAttribute("src");
      audio.load();
    }
    if (!playback?.isPlaying) return void (isRunning && pause());
    const { time, span, rate = 1 } = playback;
    if (audio.playbackRate !== rate) audio.playbackRate = rate;
    if (!isRunning) playFrom(playback, time >= span[0] && time < span[1] - 0.02 ? time : span[0]);
    else if (time !== knownTime) playFrom(playback, time);
  });

  audio.onpause = () => isRunning && audio.paused && !audio.ended && tell.stopped(); // by a media key
  audio.onerror = () => {
    if (isRunning) tell.stopped();
  };
  audio.onplay = () => isRunning || audio.pause();
  return audio;
}
