// Plays a feed as a game would: events go in each frame, and WebAudio plays what comes out.
// The bank, the takes and the feed (fight.jsonl, or the page's ?feed=) are in the folder that `export bank` wrote.
import { openNarrator } from "./xeno_voice.mjs";
/** @import { FeedEvent, Narrator, VoiceRecord } from "./xeno_voice.mjs" */

const SEED = 1;
const GLIDE = 0.015; // the time constant, in seconds, of a change of pan or gain

/** @param {string} selector @param {ParentNode} within */
const find = (selector, within = document) => /** @type {HTMLElement} */ (within.querySelector(selector));
const button = find("button");
const audio = new AudioContext();
/** @type {Map<string, Promise<AudioBuffer>>} */
const sounds = new Map();
/** @type {Map<number, { source: AudioBufferSourceNode, panner: StereoPannerNode, level: GainNode }>} */
const playing = new Map();
/** @type {Map<string, HTMLElement>} */
const mouths = new Map();

/** @param {unknown} error */
function report(error) {
  find("#status").textContent = String(error);
}

/** @param {string} path */
async function download(path) {
  const response = await fetch(`../../${path.split("/").map(encodeURIComponent).join("/")}`);
  if (!response.ok) throw new Error(`${path}: ${response.status} ${response.statusText}`);
  return response.arrayBuffer();
}

/** @param {string} take */
function soundOf(take) {
  const sound = sounds.get(take) ?? download(take).then((bytes) => audio.decodeAudioData(bytes));
  sounds.set(take, sound);
  return sound;
}

/** Windows PowerShell's > writes UTF-16. @param {ArrayBuffer} bytes @returns {FeedEvent[]} */
function eventsIn(bytes) {
  const text = new TextDecoder(new Uint8Array(bytes)[0] === 0xff ? "utf-16" : "utf-8").decode(bytes);
  return text.split("\n").filter((line) => !/^\s*(#|\/\/|$)/.test(line)).map((line) => JSON.parse(line));
}

/** @param {Narrator} voices @param {VoiceRecord} spoke */
async function startLine(voices, spoke) {
  const buffer = await soundOf(spoke.take);
  const place = voices.placement(spoke.id);
  if (!place) return; // it has been cut already
  const source = new AudioBufferSourceNode(audio, { buffer });
  const panner = new StereoPannerNode(audio, { pan: place.pan });
  const level = new GainNode(audio, { gain: place.gain });
  source.connect(panner).connect(level).connect(audio.destination);
  source.start();
  playing.set(spoke.id, { source, panner, level });
}

/** @param {VoiceRecord} ended */
function endLine(ended) {
  const line = playing.get(ended.id);
  playing.delete(ended.id);
  if (!line || !ended.cut) return;
  line.level.gain.setTargetAtTime(0, audio.currentTime, GLIDE);
  line.source.stop(audio.currentTime + 6 * GLIDE);
}

/** @param {Narrator} voices */
function placeLines(voices) {
  for (const [id, { source, panner, level }] of playing) {
    const place = voices.placement(id);
    if (!place) continue;
    panner.pan.setTargetAtTime(place.pan, audio.currentTime, GLIDE);
    level.gain.setTargetAtTime(place.gain, audio.currentTime, GLIDE);
    source.playbackRate.value = voices.paused ? 0 : 1;
  }
}

/** @param {readonly { id: string }[]} members */
function showParty(members) {
  mouths.clear();
  find("#party").replaceChildren();
  for (const { id } of members) {
    const figure = document.importNode(/** @type {HTMLTemplateElement} */ (find("template")).content, true);
    find("figcaption", figure).textContent = id;
    mouths.set(id, find("ellipse", figure));
    find("#party").append(figure);
  }
}

/** @param {Narrator} voices */
function draw(voices) {
  for (const [who, mouth] of mouths) {
    const { aa, ih, ou, ee, oh } = voices.face(who).controls;
    mouth.setAttribute("rx", String(13 + 6 * ee + 4 * ih - 7 * ou - 4 * oh));
    mouth.setAttribute("ry", String(1 + 17 * aa + 13 * oh + 8 * ou + 7 * ee + 5 * ih));
  }
  find("#subtitles").textContent = voices.subtitles().map((line) => `${line.speaker}: ${line.subtitle}`).join("\n");
}

/** @param {Narrator} voices @param {FeedEvent[]} events */
function play(voices, events) {
  const origin = audio.currentTime - (events[0]?.t ?? 0);
  let next = 0;
  function frame() {
    const now = audio.currentTime - origin;
    for (; next < events.length && (events[next].t ?? now) <= now; next++) {
      const event = events[next];
      voices.post(event);
      if (event.event === "party") showParty(event.members);
    }
    voices.update(0); // these events have their own times, so the time left to pass is known only after them
    voices.update(Math.max(0, now - voices.now));
    for (const record of voices.records()) {
      if (record.event === "spoke") startLine(voices, record).catch(report);
      if (record.event === "ended") endLine(record);
    }
    placeLines(voices);
    draw(voices);
    requestAnimationFrame(frame);
  }
  frame();
}

async function load() {
  const feed = new URLSearchParams(location.search).get("feed") ?? "fight.jsonl";
  const [bank, events] = await Promise.all([download("voice.bank"), download(feed).then(eventsIn)]);

  // One seed gives the same lines, so a silent rehearsal tells which takes to fetch. A game would go by takes().
  const rehearsal = await openNarrator(bank, { seed: SEED });
  for (const event of events) rehearsal.post(event);
  rehearsal.finish();
  await Promise.all(rehearsal.records().map((record) => record.take && soundOf(record.take)));

  const voices = await openNarrator(bank, { seed: SEED });
  button.onclick = () => {
    button.toggleAttribute("disabled", true);
    audio.resume().then(() => play(voices, events)).catch(report);
  };
  button.toggleAttribute("disabled", false);
  report("");
}

addEventListener("error", (event) => report(event.error));
load().catch(report);
