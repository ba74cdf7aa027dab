"use strict";
// Plays a stretch of a take, once or in a loop, and gives a grain of it for each step of a scrub. Times are the take's.

function makePlayer(audio, draw) {
  const GRAIN = 0.09, FADE = 0.012;
  let source = null, bounds = [0, 0], stretch = null, looping = false, resting = 0, playing = false, shows = false;
  let context = null, decoded = null, lastGrain = 0, frame = 0, timer = 0;
  const span = () => (looping && stretch) || bounds;
  const time = () => (playing && audio.readyState ? Math.min(audio.currentTime + source.start, span()[1]) : resting);

  function tick() {
    cancelAnimationFrame(frame);
    clearTimeout(timer);
    if (!playing) return draw();
    const left = audio.ended ? 0 : span()[1] - time();
    if (left < 0.004 && !audio.seeking) {
      if (looping) return start(span()[0]);
      stop();
      return rest(bounds[0], false);
    }
    draw();
    frame = requestAnimationFrame(tick);
    timer = setTimeout(tick, Math.max(4, (1000 * left) / audio.playbackRate)); // a frame is too coarse for a loop's end
  }

  function start(at) {
    playing = shows = true;
    resting = at;
    audio.currentTime = Math.max(0, at - source.start);
    audio.play().catch(() => {});
    frame = requestAnimationFrame(tick);
  }

  function stop() {
    resting = time();
    playing = false;
    audio.pause();
    draw();
  }

  function rest(at, shown = true) {
    resting = at;
    shows = shown;
    if (playing) start(at);
    draw();
  }

  async function grain(at) {
    if (playing || !source || performance.now() - lastGrain < 35) return;
    lastGrain = performance.now();
    context ??= new AudioContext();
    decoded ??= fetch(source.url).then((response) => response.arrayBuffer()).then((data) => context.decodeAudioData(data));
    const { start: origin } = source, buffer = await decoded.catch(() => null), now = context.currentTime;
    if (!buffer) return;
    const gain = new GainNode(context, { gain: 0 }), node = new AudioBufferSourceNode(context, { buffer });
    for (const [after, level] of [[0, 0], [FADE, 1], [GRAIN - FADE, 1], [GRAIN, 0]]) gain.gain.linearRampToValueAtTime(level, now + after);
    node.connect(gain).connect(context.destination);
    node.start(now, Math.max(0, at - origin - GRAIN / 2), GRAIN);
  }

  audio.onpause = () => { if (playing && audio.paused && !audio.ended) stop(); }; // by another view, or a media key
  return {
    time,
    isPlaying: () => playing,
    /** False once it has played to the end, when the face goes back to rest. */
    shows: () => shows,
    stop,
    rest,
    /** `sound` is a URL and the time at which it starts; `limits` are where playing begins and ends. */
    load(sound, limits = [0, 0]) {
      bounds = limits;
      if (sound?.url === source?.url) return;
      stop();
      source = sound;
      decoded = null;
      if (sound) audio.src = sound.url;
      else { audio.removeAttribute("src"); audio.load(); }
    },
    play() {
      const [from, to] = span();
      start(resting >= from && resting < to - 0.02 ? resting : from);
    },
    scrub(at) { rest(at); grain(at); },
    loop(on, range) { looping = on; stretch = range; },
    speed(rate) { audio.defaultPlaybackRate = audio.playbackRate = rate; },
  };
}
