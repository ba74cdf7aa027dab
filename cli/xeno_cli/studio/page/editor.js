"use strict";
// The chosen take's sound and mouth: playing it, and correcting it.

const editor = (() => {
  const NUDGE = 0.01, holder = $("take-plot"), drafts = new Map();
  let entry = null, draft = null, motion = null, plot = null, face = null, project = null, asked = 0, wantsPlay = false;
  let view = [0, 1], selected = -1, stretch = null, posed = "", draftsChanged = () => {};
  const player = makePlayer($("take-audio"), drawMoment);
  const isOn = (id) => $(id).getAttribute("aria-pressed") === "true", rig = () => $("edit-rig").value || "vrm";
  const isEditable = () => !REPORT && draft?.take.editable;
  const cues = () => draft.state().track.cues, cueAt = (time) => cues().findLastIndex(([start]) => start <= time + 1e-6);
  const middleOf = (index) => (cues()[index][0] + endOfCue(draft.state().track, index)) / 2;
  const whole = () => [Math.min(0, draft.take.picture.start), Math.max(draft.take.duration, draft.take.picture.end)];

  // Loading

  const open = guarded(async (take) => {
    if (take && take.id === entry?.id) return void (entry = take);
    entry = take;
    draft = motion = plot = stretch = null;
    wantsPlay = false;
    selected = -1;
    player.load(null);
    for (const id of ["take-figures", "take-plot"]) show($(id));
    if (take) show($("take-face"), (face = makeFace(take.character)).element);
    drawControls();
    await fetchTake();
  });

  async function fetchTake() {
    const ticket = ++asked, id = entry?.id;
    let loaded;
    try {
      loaded = entry?.take && (REPORT ? REPORT.details[id] : await api("take", { id, rig: rig() }));
    } catch (error) {
      if (ticket !== asked) return;
      draft = null;
      player.load(null);
      drawControls();
      return show(holder, html("p", { class: "note" }, error.message));
    }
    if (ticket !== asked) return;
    if (!loaded) return show($("take-figures"), REPORT && entry?.take && "This report holds the sound of the most doubtful takes only.");
    const before = draft?.take, kept = draft ?? drafts.get(id);
    if (kept && (kept.isChanged() || kept.take.version === loaded.version)) draft = kept;
    else draft = makeDraft(id, loaded, redraw);
    if (!draft.isChanged()) draft.take = loaded;
    $("edit-conflict").hidden = draft.take.version === loaded.version;
    showLoaded(loaded, before);
    if (wantsPlay) player.play();
    wantsPlay = false;
  }

  function showLoaded(loaded, before) {
    motion = loaded.motion;
    posed = JSON.stringify([draft.id, rig(), loaded.state.track]);
    if (before?.sound !== draft.take.sound) {
      const reach = Math.max(0.4, draft.take.duration / 6); // of a long silence, enough to see that it is one
      view = [Math.max(whole()[0], -reach), Math.min(whole()[1], draft.take.duration + reach)];
      stretch = null;
      player.stop();
      player.rest(0, false);
    }
    const { report, duration } = draft.take, figure = (value, unit) => `${value.toFixed(unit === "s" ? 2 : 1)} ${unit}`;
    show($("take-figures"), tiles([["Length", figure(duration, "s")], ...("loudness" in report ? [
      ["Loudness", html("span", { class: "was" }, `${report.loudness_before.toFixed(1)} → `), figure(report.loudness, "LUFS")],
      ["Peak", figure(report.peak, "dBTP")], ["Limiting", figure(report.limiting, "dB")],
      ["Trimmed", `${report.trim_start.toFixed(2)} + ${figure(report.trim_end, "s")}`], ["Keyed by", report.keyed_by]] : [])]));
    redraw();
  }

  /** The rig's controls for the track as it now is. */
  const fetchMotion = guarded(async () => {
    const { track } = draft.state(), wanted = JSON.stringify([draft.id, rig(), track]);
    if (wanted === posed) return;
    posed = wanted;
    const answer = await api("motion", { id: draft.id, rig: rig() }, JSON.stringify({ track }));
    if (wanted !== posed || !draft) return;
    motion = answer.motion;
    redraw();
  });

  // Drawing

  function redraw() {
    for (const [id, kept] of drafts) if (!kept.isChanged()) drafts.delete(id);
    if (draft?.isChanged()) drafts.set(draft.id, draft);
    draftsChanged();
    if (draft) selected = Math.min(selected, cues().length - 1);
    drawControls();
    if (!draft || !motion) return;
    const { take } = draft, state = draft.state(), isWider = state.trim[0] < 0 || state.trim[1] > take.state.trim[1];
    const url = take.audio ?? `/api/audio?${new URLSearchParams({ id: draft.id, sound: take.sound, ...(isWider && { recording: "true" }) })}`;
    player.load({ url, start: isWider ? take.picture.start : 0 }, state.trim);
    player.loop(isOn("edit-loop"), stretch);
    if (holder.clientWidth) plot = plotTake(holder, { take, draft: state, motion, view, selected, stretch, editable: isEditable() });
    drawMoment();
    fetchMotion();
  }

  let shownWords = "";
  function drawControls() {
    const cue = isEditable() && cues()[selected], isChanged = Boolean(draft?.isChanged()), writable = isEditable() && !project.read_only;
    const enabled = {
      "take-play": entry?.take, "edit-undo": draft?.canUndo(), "edit-redo": draft?.canRedo(), "edit-save": writable && isChanged,
      "edit-revert": isChanged || (writable && draft.take.corrected), "edit-add": isEditable(), "edit-delete": cue, "edit-strength": cue && cue[1] !== "sil",
      "edit-words": writable, "edit-key": writable,
    };
    for (const [id, on] of Object.entries(enabled)) $(id).disabled = !on;
    for (const button of $("edit-visemes").children) {
      button.disabled = !cue;
      button.setAttribute("aria-pressed", button.value === cue?.[1]);
    }
    $("edit-strength").value = cue ? cue[2] : 1;
    $("edit-revert").textContent = isChanged ? "Discard" : "Revert";
    $("edit-cue").textContent = cue ? `${cue[1]}, ${cue[0].toFixed(2)} to ${endOfCue(draft.state().track, selected).toFixed(2)} s, ${Math.round(100 * cue[2])}%` : "";
    if (shownWords !== (shownWords = draft?.state().words ?? "")) $("edit-words").value = shownWords;
    if (!draft) $("edit-conflict").hidden = true;
  }

  function drawMoment() {
    $("take-play").textContent = player.isPlaying() ? "Pause" : "Play";
    if (!draft || !motion) return;
    const time = player.time(), shows = player.shows(), frame = Math.round(time * motion.rate);
    const controls = Object.fromEntries(Object.entries(motion.controls).map(([name, values]) => [name, ((shows && values[frame]) || 0) / 100]));
    const [mood, weight] = shows ? draft.take.expression : ["", 0];
    face.express(controls, mood, weight);
    avatar.pose("browInnerUp" in controls || !mood ? controls : { [mood]: weight, ...controls });
    plot?.moveTo(time);
    if (player.isPlaying() && (time > view[1] || time < view[0])) look(time - (view[1] - view[0]) * 0.1, view[1] - view[0]);
  }

  function look(start, span) {
    const [first, last] = whole(), size = clamp(span, Math.min(0.2, last - first), last - first), from = clamp(start, first, last - size);
    if (from === view[0] && from + size === view[1]) return;
    view = [from, from + size];
    redraw();
  }

  const zoom = (factor, about = player.time()) => look(about - (about - view[0]) * factor, (view[1] - view[0]) * factor);

  function scrub(to) {
    const time = clamp(to, whole()[0], whole()[1]);
    player.scrub(time);
    if (time < view[0] || time > view[1]) look(time - (view[1] - view[0]) / 2, view[1] - view[0]);
  }

  function select(index) {
    selected = clamp(index, 0, cues().length - 1);
    if (cues()[selected] && !player.isPlaying()) scrub(middleOf(selected));
    redraw();
  }

  // Editing

  /** `describe` gives the edit for a track, or nothing. `after` is given the track that came of it. */
  function edit(describe, gesture = null, after = (_track) => {}) {
    if (!isEditable()) return;
    if (draft.take.override) status("This take's vrm curves may be drawn by hand. Saving draws them again wherever you change the track.");
    const own = draft;
    own.change(async (state) => {
      const wanted = own === draft && describe(state.track), inRig = rig();
      if (!wanted) return null;
      const { track, motion: moved } = await api("motion", { id: own.id, rig: inRig }, JSON.stringify({ track: state.track, edit: wanted }));
      if (own === draft) {
        [motion, posed] = [moved, JSON.stringify([own.id, inRig, track])];
        after(track);
      }
      return { ...state, track };
    }, gesture);
  }

  const editCue = (describe, gesture = null) => edit((track) => track.cues[selected] && { index: selected, ...describe(track.cues[selected], track) }, gesture);
  const change = (viseme) => editCue(() => ({ do: "change", viseme }));
  const strengthen = (by) => editCue((cue) => ({ do: "strength", strength: clamp(Math.round(100 * (cue[2] + by)) / 100, 0, 1) }));
  const remove = () => edit((track) => track.cues[selected] && { do: "remove", index: selected }, null, () => { selected = Math.max(0, selected - 1); });
  const nudge = (side, by) => edit((track) => selected >= 0 && track.cues[selected + side] && { do: "move", index: selected + side, time: track.cues[selected + side][0] + by });
  const insert = (time = player.time()) => edit(() => ({ do: "add", time }), null, (track) => {
    selected = track.cues.findLastIndex(([start]) => start <= time + 1e-3);
  });

  function trim(side, time, gesture = null) {
    if (!isEditable()) return;
    if (!draft.take.trimmable) return status("This take has no recording to be trimmed from.", true);
    const [first, last] = whole(), least = draft.take.shortest + 0.002;
    draft.change((state) => {
      const [low, high] = side ? [state.trim[0] + least, last] : [first, state.trim[1] - least];
      return { ...state, trim: state.trim.with(side, clamp(Math.round(time * 1000) / 1000, low, high)) };
    }, gesture);
  }

  function keyAgain() {
    const words = $("edit-words").value;
    holder.focus();
    write("retype", () => words, "is keyed to those words.", (loaded, state) => ({ ...loaded, trim: state.trim }));
  }

  /** `next` makes a further step, from what was written and what the draft was. */
  function write(route, content, done, next = (_loaded, _state) => null) {
    const own = draft, name = entry.take;
    own.inTurn(async () => {
      status("Saving…");
      const body = JSON.stringify(content(own.state()));
      const loaded = await api(route, { id: own.id, version: own.take.version, rig: rig() }, body).catch((error) => {
        if (error.conflict && own === draft) $("edit-conflict").hidden = false;
        throw error;
      });
      const before = own.take;
      own.rebase(loaded, next(loaded.state, own.state()));
      status(`${name} ${done}`);
      if (own !== draft) return;
      asked++; // an answer that is on its way may be from before this
      $("edit-conflict").hidden = true;
      showLoaded(loaded, before);
    });
  }

  const discard = guarded(async () => {
    drafts.delete(draft.id);
    draft = null;
    status("");
    await fetchTake();
  });

  function revert() {
    if (!draft.isChanged()) {
      if (confirm("Put this take back as the bake makes it?")) write("revert", () => null, "is back as it was baked.", (loaded) => loaded);
    } else if ($("edit-conflict").hidden) draft.change(() => draft.take.state); // so that it can be undone
    else discard();
  }

  // Playing

  function togglePlay(always = false) {
    if (!draft) wantsPlay = Boolean(entry?.take) && (always || !wantsPlay);
    else if (player.isPlaying() && !always) player.stop();
    else player.play();
  }

  function toggle(id, on = !isOn(id)) {
    $(id).setAttribute("aria-pressed", on);
    player.speed(isOn("edit-half") ? 0.5 : 1);
    if (!isOn("edit-loop")) stretch = null;
    redraw();
  }

  function loopOver(from, to) {
    const [first, last] = draft.state().trim, [start, end] = [Math.min(from, to), Math.max(from, to)].map((time) => clamp(time, first, last));
    stretch = end - start > 0.04 ? [start, end] : null;
    toggle("edit-loop", Boolean(stretch));
  }

  // The pointer and the keys

  const timeOf = (event) => plot.timeAt(event.clientX - holder.getBoundingClientRect().left - holder.clientLeft);

  holder.onpointerdown = (event) => {
    if (!draft || !plot || event.button) return;
    const { edge, trim: side, cue } = event.target.dataset, gesture = {}, from = timeOf(event);
    let drag = scrub;
    if (edge) {
      const grip = cues()[edge][0] - from;
      if (selected !== edge - 1) selected = +edge;
      drag = (time) => { edit(() => ({ do: "move", index: +edge, time: time + grip }), gesture); scrub(time + grip); };
    } else if (side) {
      const grip = draft.state().trim[side] - from;
      drag = (time) => { trim(+side, time + grip, gesture); scrub(time + grip); };
    } else if (event.shiftKey || event.clientY - holder.getBoundingClientRect().top < plot.rulerHeight) drag = (time) => loopOver(from, time);
    else if (cue) select(+cue);
    else scrub(from);
    holder.setPointerCapture(event.pointerId);
    holder.onpointermove = (moved) => { if (draft && moved.buttons) drag(timeOf(moved)); };
    holder.onlostpointercapture = () => { holder.onpointermove = null; };
  };
  holder.ondblclick = (event) => { if (draft && plot) insert(timeOf(event)); };
  holder.addEventListener("wheel", (event) => {
    const sideways = event.shiftKey ? event.deltaY || event.deltaX : event.deltaX, span = view[1] - view[0];
    if (!draft || !plot || !(event.ctrlKey || sideways)) return;
    event.preventDefault();
    if (event.ctrlKey) zoom(Math.exp(event.deltaY / 400), timeOf(event));
    else look(view[0] + (sideways * span) / holder.clientWidth, span);
  }, { passive: false });

  const press = (id) => () => $(id).click(), stepTo = (by) => () => draft.inTurn(() => select(selected < 0 ? cueAt(player.time()) : selected + by));
  const LETTERS = { sil: "x", PP: "p", FF: "f", TH: "t", DD: "d", kk: "k", CH: "c", SS: "s", nn: "n", RR: "w", aa: "a", E: "e", ih: "i", oh: "o", ou: "u" };
  const KEYS = {
    ArrowLeft: stepTo(-1), ArrowRight: stepTo(1), ",": () => scrub(player.time() - NUDGE), ".": () => scrub(player.time() + NUDGE),
    "Shift+ArrowLeft": () => nudge(0, -NUDGE), "Shift+ArrowRight": () => nudge(0, NUDGE), "Ctrl+ArrowLeft": () => nudge(1, -NUDGE), "Ctrl+ArrowRight": () => nudge(1, NUDGE),
    "Ctrl+Shift+ArrowLeft": () => nudge(1, -NUDGE), "Ctrl+Shift+ArrowRight": () => nudge(1, NUDGE),
    "Shift+ArrowUp": () => strengthen(0.1), "Shift+ArrowDown": () => strengthen(-0.1), Insert: () => insert(), b: () => insert(), Delete: remove, Backspace: remove,
    "[": () => trim(0, player.time()), "]": () => trim(1, player.time()),
    "{": () => loopOver(player.time(), stretch?.[1] ?? Infinity), "}": () => loopOver(stretch?.[0] ?? -Infinity, player.time()),
    l: press("edit-loop"), h: press("edit-half"), "+": () => zoom(2 / 3), "=": () => zoom(2 / 3), "-": () => zoom(1.5), F2: () => $("edit-words").select(),
    "Ctrl+z": () => draft.undo(), "Ctrl+Shift+z": () => draft.redo(), "Ctrl+y": () => draft.redo(),
    "Ctrl+s": () => draft.inTurn(() => { drawControls(); $("edit-save").click(); }),
    Escape: () => { selected = -1; redraw(); }, "?": press("edit-help"),
    ...Object.fromEntries(Object.entries(LETTERS).map(([viseme, letter]) => [letter, () => change(viseme)])),
  };

  addEventListener("keydown", (event) => {
    if ($("view-takes").hidden || !draft || event.defaultPrevented || !(event.target instanceof Element)) return;
    const isSign = /^[^\p{L}]$/u.test(event.key); // which may take Shift or AltGr to type
    const name = (!isSign || !event.altKey) && (event.ctrlKey || event.metaKey) ? "Ctrl+" : "";
    const chord = name + (event.shiftKey && !isSign ? "Shift+" : "") + (event.key.length === 1 ? event.key.toLowerCase() : event.key);
    const isTyping = event.target.matches("input:not([type=range]), select:not(#edit-rig)") || (event.target.matches("input, select") && /Arrow/.test(chord));
    if (!Object.hasOwn(KEYS, chord) || (event.altKey && !isSign) || (isTyping && chord !== "Ctrl+s")) return;
    if (chord !== "Escape") event.preventDefault();
    KEYS[chord]();
  });

  show($("edit-visemes"), Object.entries(VISEME_SOUNDS).map(([viseme, sounds]) => html("button", {
    value: viseme, "data-tip": `${sounds} (key ${LETTERS[viseme].toUpperCase()})`, onclick: () => change(viseme),
  }, viseme)));
  let sliding = {};
  $("edit-strength").oninput = ({ target: { valueAsNumber: strength } }) => editCue(() => ({ do: "strength", strength }), sliding);
  $("edit-strength").onchange = () => { sliding = {}; };
  $("edit-words").onkeydown = (event) => {
    if (event.key === "Enter" && !event.isComposing) keyAgain();
    if (event.key === "Escape") { event.target.value = draft.state().words; holder.focus(); }
  };
  $("edit-rig").onchange = redraw;
  const CLICKS = {
    "take-play": () => togglePlay(), "edit-loop": () => toggle("edit-loop"), "edit-half": () => toggle("edit-half"), "edit-add": () => insert(), "edit-delete": remove,
    "edit-undo": () => draft.undo(), "edit-redo": () => draft.redo(), "edit-key": keyAgain, "edit-revert": revert, "edit-theirs": discard,
    "edit-save": () => write("save", (state) => state, "is saved. Later bakes keep the correction."),
  };
  for (const [id, handler] of Object.entries(CLICKS)) $(id).onclick = handler;
  avatar.whenLoaded((fitting) => { $("edit-rig").value = fitting; redraw(); });
  addEventListener("beforeunload", (event) => { if (drafts.size && !project.read_only) event.preventDefault(); });
  new ResizeObserver(redraw).observe(holder);

  return {
    open, togglePlay,
    /** The project has changed on disk, and the take may have. */
    refresh(take) { if (take && take.id === entry?.id && draft) draft.inTurn(fetchTake); else if (!plot) guarded(fetchTake)(); },
    hasDraft: (id) => drafts.has(id),
    whenDraftsChange(listener) { let known = ""; draftsChanged = () => { if (known !== (known = [...drafts.keys()].join())) listener(); }; },
    setProject(loaded) {
      const isFirst = !project;
      project = loaded;
      options($("edit-rig"), loaded.rigs ?? ["vrm"]);
      if (isFirst && !REPORT) $("edit-rig").value = "arkit"; // the one that shows the most
    },
  };
})();
