"use strict";

const takesView = (() => {
  const ROW = 50, list = $("take-list"), audio = $("take-audio");
  let all = [], shown = [], faults = [], chosen = null, detail = null, plot = null, face = null, readOnly = false, asked = 0;
  // `chosen` is the list's entry. `current` is what the other pane shows: the same, or the line's take in another language.
  let current = null, justAdded = null, languages = [], hasLocales = false, listings = 0;

  const titleOf = (take) => take.shown?.text || take.subtitle || take.line, fileOf = (take) => take.take?.split("/").pop();

  // The list. Only the rows in sight exist, so its length costs nothing.

  function arrange() {
    const byRow = Map.groupBy(faults, (fault) => `${fault.character}/${fault.row}`);
    for (const take of all) {
      const own = (byRow.get(`${take.character}/${take.row}`) ?? []).filter((fault) => !fault.take || fault.take === take.take);
      take.all = { ...Object.fromEntries(own.map((fault) => [fault.kind, fault.message])), ...take.problems };
      take.rank = take.rejected ? -1 : take.doubt + Math.max(0, ...own.map((fault) => fault.doubt));
      take.text ??= [take.subtitle, take.spoken, take.shown?.text, take.character, take.line, take.category, take.take].join("\n").toLowerCase();
    }
    all.sort((a, b) => b.rank - a.rank);
    const distinct = (pick) => [...new Set(all.flatMap(pick))].filter(Boolean).sort();
    options($("by-character"), distinct((take) => take.character), "Everyone");
    options($("by-category"), distinct((take) => take.category), "Any category");
    options($("by-fault"), [...distinct((take) => Object.keys(take.all)), "any fault", "rejected"], "Faulty or not");
    filter();
  }

  function filter() {
    const words = $("search").value.toLowerCase().split(/\s+/), [who, category, fault] = ["character", "category", "fault"].map((by) => $(`by-${by}`).value);
    const hasFault = (take) => (fault === "rejected" ? take.rejected : fault === "any fault" ? Object.keys(take.all).length : fault in take.all);
    shown = all.filter((take) => (!who || take.character === who) && (!category || take.category === category)
      && (!fault || hasFault(take)) && words.every((word) => take.text.includes(word)));
    $("take-count").textContent = `${shown.length.toLocaleString("en")} of ${all.length.toLocaleString("en")}, most doubtful first`;
    $("take-rows").style.height = `${shown.length * ROW}px`;
    const next = shown.find((take) => take.id === chosen?.id) ?? shown[0];
    if (next === chosen) { drawRows(); describe(); } else choose(next);
  }

  function drawRows() {
    const first = Math.max(0, Math.floor(list.scrollTop / ROW) - 3);
    show($("take-rows"), shown.slice(first, first + Math.ceil(list.clientHeight / ROW) + 7).map((take, offset) => droppable(html("div", {
      id: `row-${first + offset}`, class: take.rejected ? "row rejected" : "row", role: "option", "aria-selected": take === chosen,
      "aria-posinset": first + offset + 1, "aria-setsize": shown.length, style: { top: `${(first + offset) * ROW}px` }, onclick: () => choose(take),
    }, html("p", writtenIn(titleOf(take), (take.shown ?? take).language), titleOf(take)), html("p", { class: "muted" },
      [...Object.keys(take.all), ...(take.rejected ? ["rejected"] : [])].slice(0, 2).map((kind) => html("span", { class: "badge" }, spaced(kind))),
      dotted([REPORT && take.locale, take.character, take.category, fileOf(take)]))), () => take)));
    list.setAttribute("aria-activedescendant", `row-${shown.indexOf(chosen)}`);
  }

  // The chosen take

  function describe() {
    $("take").hidden = !current;
    if (!current) return;
    const words = current.subtitle || current.line, shown = chosen.shown, isOther = shown?.text && shown.text !== words;
    show($("take-where"), dotted([current.character, current.category, current.line, (hasLocales || current.locale) && current.language]));
    show($("take-subtitle"), words);
    fill($("take-subtitle"), writtenIn(words, current.language), []);
    show($("take-spoken"), current.spoken && ["Spoken: ", phrase(current.spoken, current.language)]);
    show($("take-shown"), isOther && [html("span", { class: "muted" }, `${shown.language}: `), phrase(shown.text, shown.language)]);
    const origin = { scratch: "scratch voice", hand: "dropped in by hand", recording: "recorded" }[current.origin];
    show($("take-file"), dotted([current.direction, current.take ?? "no take", origin, current.rejected && "rejected"]));
    $("take-reject").textContent = current.rejected ? "Restore" : "Reject";
    $("take-reject").disabled = readOnly || !current.take;
    $("take-add").disabled = readOnly;
    show($("take-problems"), Object.entries(current.all ?? current.problems).map(([kind, why]) => html("li", {}, html("b", {}, `${spaced(kind)}: `), why)));
    drawLanguages();
  }

  function drawLanguages() {
    const focused = document.activeElement.dataset.take;
    $("take-languages").hidden = !hasLocales;
    show($("take-languages"), languages.map(({ language, takes, error }) => {
      const words = error ?? takes[0]?.subtitle, item = html("li", { "data-language": language }, html("b", {}, language),
        words ? html("p", writtenIn(words, language), words) : html("p", { class: "muted" }, "no words"),
        html("span", {}, takes.map((take) => html("button", {
          class: take.rejected ? "rejected" : take.take ? null : "quiet", "aria-pressed": take.id === current.id, "data-take": take.id,
          onclick: () => open(take, true),
        }, take.take ? ["▶ ", phrase(fileOf(take))] : "no take"))));
      return takes.length ? droppable(item, () => takes[0]) : item;
    }));
    [...$("take-languages").querySelectorAll("button")].find((button) => button.dataset.take === focused)?.focus();
  }

  const choose = guarded(async (take) => {
    chosen = take;
    languages = [];
    const top = shown.indexOf(take) * ROW;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW - list.clientHeight));
    drawRows();
    await open(take);
    if (!hasLocales || !take || take !== chosen) return;
    const answer = await api("line", { id: take.id });
    if (take !== chosen) return;
    const listed = new Map(all.filter((other) => other.line === take.line).map((other) => [other.id, other]));
    languages = answer.languages.map((entry) => ({ ...entry, takes: entry.takes.map((other) => listed.get(other.id) ?? other) }));
    drawLanguages();
    const added = languages.flatMap((entry) => entry.takes).find((other) => justAdded && other.take === justAdded);
    justAdded = null;
    if (added && added !== current) open(added);
  });

  const open = guarded(async (take, play = false) => {
    const ticket = ++asked;
    current = take;
    detail = plot = null;
    audio.pause();
    describe();
    if (!take) return;
    face = makeFace(take.character);
    show($("take-face"), face.element);
    for (const id of ["take-figures", "take-plot"]) show($(id));
    $("take-play").disabled = true;
    const loaded = take.take && (REPORT ? REPORT.details[take.id] : await api("take", { id: take.id }));
    if (ticket !== asked) return;
    if (!loaded) return show($("take-figures"), REPORT && take.take && "This report holds the sound of the most doubtful takes only.");
    detail = loaded;
    audio.src = detail.audio ?? `/api/audio?${new URLSearchParams({ id: take.id })}`;
    $("take-play").disabled = false;
    const report = detail.report, figure = (value, unit) => `${value.toFixed(unit === "s" ? 2 : 1)} ${unit}`;
    show($("take-figures"), tiles([["Length", figure(detail.duration, "s")], ...("loudness" in report ? [
      ["Loudness", html("span", { class: "was" }, `${report.loudness_before.toFixed(1)} → `), figure(report.loudness, "LUFS")],
      ["Peak", figure(report.peak, "dBTP")], ["Limiting", figure(report.limiting, "dB")],
      ["Trimmed", `${report.trim_start.toFixed(2)} + ${figure(report.trim_end, "s")}`], ["Keyed by", report.keyed_by]] : [])]));
    replot();
    if (play) audio.play().catch(() => {});
  });

  function replot() {
    if (detail && $("take-plot").clientWidth) plot = plotTake($("take-plot"), detail);
  }

  function draw() {
    const moving = detail && !audio.ended && (!audio.paused || audio.currentTime > 0);
    face?.pose(moving ? detail.faces[Math.round(audio.currentTime * detail.face_rate)] : undefined);
    plot?.moveTo(audio.currentTime);
  }

  // Changing things

  const reject = guarded(async () => {
    const take = current;
    take.rejected = (await api("reject", { id: take.id, rejected: !take.rejected }, "")).rejected;
    status(`${take.take} is ${take.rejected ? "rejected: kept, but it never plays or exports" : "restored"}.`);
    drawRows();
    describe();
  });

  const add = guarded(async (take, files) => {
    let added;
    for (const file of files) {
      status(`Baking ${file.name}…`);
      added = await api("recording", { id: take.id, name: file.name }, file);
    }
    $("by-fault").value = "";
    justAdded = added.take;
    await load((entry) => entry.take === added.take);
    status(`Added ${added.take}.`);
  });

  function droppable(element, which) {
    if (REPORT) return element;
    element.ondragover = (event) => { event.preventDefault(); element.classList.add("target"); };
    element.ondragleave = () => element.classList.remove("target");
    element.ondrop = (event) => {
      event.preventDefault();
      event.stopPropagation(); // a language's row is inside the pane
      for (const target of document.querySelectorAll(".target")) target.classList.remove("target");
      if (event.dataTransfer.files.length) add(which(), [...event.dataTransfer.files]);
    };
    return element;
  }

  async function load(wanted) {
    const ticket = ++listings, { takes } = REPORT ?? await api("takes");
    if (ticket !== listings) return;
    all = takes;
    faults = [];
    const sameLine = (take) => take.character === chosen?.character && take.line === chosen?.line;
    chosen = { id: ((wanted && all.find(wanted)) ?? all.find((take) => take.id === chosen?.id) ?? all.find(sameLine))?.id };
    arrange();
    if (!REPORT) api("faults").then((answer) => { if (ticket !== listings) return; faults = answer.faults; if (faults.length) arrange(); }, (error) => status(error.message, true));
  }

  list.onscroll = drawRows;
  list.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity }[event.key];
    if (step) choose(shown[Math.max(0, Math.min(shown.length - 1, shown.indexOf(chosen) + step))]);
    else if (event.key === " " || event.key === "Enter") $("take-play").click();
    else if (event.key.toLowerCase() === "r" && !REPORT && !event.ctrlKey && !event.metaKey) $("take-reject").click();
    else return;
    event.preventDefault();
  };
  $("search").onkeydown = (event) => { if (event.key === "ArrowDown" || event.key === "Enter") list.focus(); };
  for (const id of ["search", "by-character", "by-category", "by-fault"]) $(id).oninput = filter;
  $("take-reject").onclick = reject;
  $("take-add").onclick = () => $("take-upload").click();
  $("take-upload").onchange = (event) => { add(current, [...event.target.files]); event.target.value = ""; };
  droppable($("take"), () => current);
  followAudio(audio, $("take-play"), draw);
  scrubbable($("take-plot"), (px) => { if (plot) audio.currentTime = Math.max(0, Math.min(detail.duration, plot.timeAt(px))); });
  new ResizeObserver(() => { replot(); drawRows(); }).observe($("view-takes"));

  return { open: (project) => { readOnly = project.read_only; hasLocales = project.locales?.length > 0; return load(); } };
})();
