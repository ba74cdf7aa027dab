"use strict";
// The list of takes, and what is said of the chosen one. Its sound and its mouth are the editor's.

const takesView = (() => {
  const ROW = 50, list = $("take-list");
  let all = [], shown = [], faults = [], chosen = null, project = null, listings = 0;
  // `chosen` is the list's entry. `current` is what the other pane shows: the same, or the line's take in another language.
  let current = null, languages = [];
  let held = null; // a take that was just rejected or restored keeps its place while it is chosen, so that ↓ goes on from there

  const titleOf = (take) => take.shown?.text || take.subtitle || take.line, fileOf = (take) => take.take?.split("/").pop();
  const hasLocales = () => project.locales?.length > 0;
  const STATES = ["rejected", "superseded", "reviewed", "corrected"], statesOf = (take) => STATES.filter((state) => take[state]);

  // The list. Only the rows in sight exist, so its length costs nothing.

  function arrange() {
    const byLine = Map.groupBy(faults, (fault) => `${fault.character}/${fault.line}`);
    for (const take of all) {
      const own = (byLine.get(`${take.character}/${take.line}`) ?? []).filter((fault) => !fault.take || fault.take === take.take);
      take.all = { ...Object.fromEntries(own.map((fault) => [fault.kind, fault.message])), ...take.problems };
      take.rank = take.rejected || take.superseded ? -1 : take.doubt + Math.max(0, ...own.map((fault) => fault.doubt));
      if (take.id === held?.id) take.rank = held.rank;
      take.text ??= plain([take.subtitle, take.spoken, take.shown?.text, take.character, take.line, take.category, take.take].join("\n"));
    }
    all.sort((a, b) => b.rank - a.rank || a.order - b.order);
    const distinct = (pick) => [...new Set(all.flatMap(pick))].filter(Boolean).sort();
    options($("by-character"), distinct((take) => take.character), "Everyone");
    options($("by-category"), distinct((take) => take.category), "Any category");
    options($("by-fault"), [...distinct((take) => Object.keys(take.all)), "any fault", ...STATES], "Faulty or not");
    filter();
  }

  function filter() {
    const words = plain($("search").value).split(/\s+/), [who, category, fault] = ["character", "category", "fault"].map((by) => $(`by-${by}`).value);
    const hasFault = (take) => (STATES.includes(fault) ? take[fault] : fault === "any fault" ? Object.keys(take.all).length : fault in take.all);
    const wasAt = shown.findIndex((take) => take.id === chosen?.id) * ROW - list.scrollTop;
    shown = all.filter((take) => (!who || take.character === who) && (!category || take.category === category)
      && (!fault || hasFault(take)) && words.every((word) => take.text.includes(word)));
    $("take-count").textContent = `${shown.length.toLocaleString("en")} of ${all.length.toLocaleString("en")}, most doubtful first`;
    $("take-rows").style.height = `${shown.length * ROW}px`;
    const next = shown.find((take) => take.id === chosen?.id) ?? shown[0] ?? null;
    if (next?.id !== chosen?.id || !next) return choose(next);
    if (current?.id === next.id) current = next;
    chosen = next;
    if (wasAt > -ROW && wasAt < list.clientHeight) reveal(); // unless they have scrolled away from it themselves
    drawRows();
    describe();
  }

  function reveal() {
    const top = shown.indexOf(chosen) * ROW;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW - list.clientHeight));
  }

  function drawRows() {
    const first = Math.max(0, Math.floor(list.scrollTop / ROW) - 3);
    const rows = shown.slice(first, first + Math.ceil(list.clientHeight / ROW) + 7).map((take, offset) => drops.accept(html("div", {
      id: `row-${first + offset}`, class: ["row", ...statesOf(take)].join(" "), role: "option", "aria-selected": take === chosen,
      "aria-posinset": first + offset + 1, "aria-setsize": shown.length, style: { top: `${(first + offset) * ROW}px` }, onclick: () => choose(shown[first + offset]),
    }, html("p", writtenIn(titleOf(take), (take.shown ?? take).language), titleOf(take)), html("p", { class: "muted" },
      [...(editor.hasDraft(take.id) ? ["unsaved"] : []), ...statesOf(take), ...Object.keys(take.all)].slice(0, 2)
        .map((kind) => html("span", { class: STATES.includes(kind) ? "badge state" : "badge" }, spaced(kind))),
      dotted([REPORT && take.locale, take.character, take.category, fileOf(take)]))), (files) => add(shown[first + offset], files)));
    const drawn = $("take-rows").children; // rows that look the same are left, since one may be under a click or a drag
    if (rows.length !== drawn.length || rows.some((row, at) => !row.isEqualNode(drawn[at]))) show($("take-rows"), rows);
    if (chosen) list.setAttribute("aria-activedescendant", `row-${shown.indexOf(chosen)}`);
    else list.removeAttribute("aria-activedescendant");
  }

  // The chosen take

  function describe() {
    $("take").hidden = !current;
    if (!current) return;
    const words = current.subtitle || current.line, shown = chosen.shown, isOther = shown?.text && shown.text !== words;
    show($("take-where"), dotted([current.character, current.category, current.line, (hasLocales() || current.locale) && current.language]));
    show($("take-subtitle"), words);
    fill($("take-subtitle"), writtenIn(words, current.language), []);
    show($("take-spoken"), current.spoken && ["Spoken: ", phrase(current.spoken, current.language)]);
    show($("take-shown"), isOther && [html("span", { class: "muted" }, `${shown.language}: `), phrase(shown.text, shown.language)]);
    const origin = { scratch: "scratch voice", hand: "dropped in by hand", recording: "recorded" }[current.origin];
    const states = statesOf(current).map((state) => (state === "superseded" ? "superseded by a recording, so it no longer plays" : state));
    show($("take-file"), dotted([current.direction, current.take ?? "no take", origin, ...states]));
    $("take-reject").textContent = current.rejected ? "Restore" : "Reject";
    $("take-review").textContent = current.reviewed ? "Unmark reviewed" : "Mark reviewed";
    $("take-reject").disabled = $("take-review").disabled = project.read_only || !current.take;
    $("take-add").disabled = project.read_only || current.stray;
    show($("take-problems"), Object.entries(current.all ?? current.problems).map(([kind, why]) => html("li", {}, html("b", {}, `${spaced(kind)}: `), why)));
    drawLanguages();
  }

  function drawLanguages() {
    const focused = document.activeElement.getAttribute("data-take");
    $("take-languages").hidden = !hasLocales() || current.stray;
    show($("take-languages"), languages.map(({ language, takes, error }) => {
      const words = error ?? takes[0]?.subtitle, item = html("li", { "data-language": language }, html("b", {}, language),
        words ? html("p", writtenIn(words, language), words) : html("p", { class: "muted" }, "no words"),
        html("span", {}, takes.map((take) => html("button", {
          class: take.rejected ? "rejected" : take.take ? null : "quiet", "aria-pressed": take.id === current.id, "data-take": take.id,
          onclick: () => { open(take); editor.togglePlay(true); },
        }, take.take ? ["▶ ", phrase(fileOf(take))] : "no take"))));
      return takes.length ? drops.accept(item, (files) => add(takes[0], files)) : item;
    }));
    [...$("take-languages").querySelectorAll("button")].find((button) => button.dataset.take === focused)?.focus();
  }

  function choose(take) {
    chosen = take;
    languages = [];
    if (take?.id !== held?.id) held = null;
    reveal();
    drawRows();
    open(take);
    loadLanguages();
  }

  function open(take) {
    current = take;
    describe();
    editor.open(take);
  }

  const loadLanguages = guarded(async (wanted) => {
    const id = chosen?.id;
    if (!hasLocales() || !id || chosen.stray) return;
    const answer = await api("line", { character: chosen.character, line: chosen.line });
    if (id !== chosen?.id) return;
    const listed = new Map(all.filter((other) => other.line === chosen.line).map((other) => [other.id, other]));
    languages = answer.languages.map((entry) => ({ ...entry, takes: entry.takes.map((other) => listed.get(other.id) ?? other) }));
    const takes = languages.flatMap((entry) => entry.takes);
    open(takes.find((other) => wanted && other.take === wanted) ?? takes.find((other) => other.id === current.id) ?? chosen);
  });

  // Changing things

  const reject = guarded(async () => {
    const take = current;
    const { rejected } = await api("reject", { id: take.id, rejected: !take.rejected }, "");
    if (take.id === chosen?.id) held = { id: take.id, rank: chosen.rank };
    take.rejected = rejected;
    status(`${take.take} is ${rejected ? "rejected: kept, but it never plays or exports" : "restored"}.`);
    await load();
  });

  const review = guarded(async () => {
    const take = current, next = shown[shown.indexOf(chosen) + 1];
    await api("review", { id: take.id, reviewed: !take.reviewed }, "");
    status(`${take.take} is ${take.reviewed ? "no longer marked as reviewed" : "reviewed, until its sound changes"}.`);
    if (!take.reviewed && take.id === chosen?.id && take.doubt > 0 && next) choose(next);
    await load();
  });

  function add(take, files) {
    const isModel = ([file]) => /\.(vrm|glb)$/i.test(file.name), model = files.findLast(isModel);
    if (model) avatar.load(model[0]);
    drops.add(take, files.filter((pair) => !isModel(pair)), project.max_upload, async (added) => {
      if (added) $("by-fault").value = "";
      await load(added);
      status(added ? `Added ${added}.` : "");
    });
  }

  /** Lists the takes again. The choice stays, unless `wanted` names a take. */
  async function load(wanted) {
    const ticket = ++listings, { takes } = REPORT ?? await api("takes");
    if (ticket === listings) {
      all = takes.map((take, order) => ({ ...take, order }));
      const sameLine = (take) => take.character === chosen?.character && take.line === chosen?.line;
      if (chosen && !all.some((take) => take.id === chosen.id)) chosen = current = all.find(sameLine) ?? null;
      arrange();
      if (!REPORT) loadFaults(ticket);
    } else if (wanted) return load(wanted);
    const found = wanted && all.find((take) => take.take === wanted);
    if (found && !shown.includes(found)) { $("search").value = ""; filter(); }
    if (found && shown.includes(found)) return choose(found);
    editor.refresh(current);
    loadLanguages(wanted);
  }

  /** The check is slow in a large project, so during a bake only the latest listing's is waited for. */
  let checking = Promise.resolve();
  function loadFaults(ticket) {
    checking = checking.then(guarded(async () => {
      const answer = ticket === listings && await api("faults");
      if (ticket !== listings) return;
      faults = answer.faults;
      arrange();
    }));
  }

  /** The keys work wherever the focus is, other than in a field that has its own use for them. */
  function onKey(event) {
    if ($("view-takes").hidden || event.defaultPrevented || event.target.matches("input:not([type=range])")) return;
    if (event.ctrlKey || event.metaKey || event.altKey || (event.target.matches("select, input") && event.key !== " ")) return;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity }[event.key];
    const button = { r: "take-reject", v: "take-review" }[event.key.toLowerCase()];
    if (step) {
      list.focus();
      if (chosen) choose(shown[Math.max(0, Math.min(shown.length - 1, shown.indexOf(chosen) + step))]);
    } else if (event.key === " " || (event.key === "Enter" && event.target === list)) editor.togglePlay();
    else if (button && !REPORT) { if (current && !event.repeat) $(button).click(); }
    else return;
    event.preventDefault();
  }

  addEventListener("keydown", onKey);
  list.onscroll = drawRows;
  $("search").onkeydown = (event) => { if (["ArrowDown", "Enter", "Escape"].includes(event.key)) { event.preventDefault(); list.focus(); } };
  for (const id of ["search", "by-character", "by-category", "by-fault"]) $(id).oninput = filter;
  $("take-reject").onclick = reject;
  $("take-review").onclick = review;
  $("take-add").onclick = () => $("take-upload").click();
  $("take-upload").onchange = (event) => { add(current, [...event.target.files].map((file) => [file, false])); event.target.value = ""; };
  drops.accept($("take"), (files) => add(current, files));
  editor.whenDraftsChange(drawRows);
  new ResizeObserver(drawRows).observe(list);

  function follow(loaded) {
    project = loaded;
    editor.setProject(project);
    return load();
  }
  return { open: (loaded) => { faults = []; return follow(loaded); }, follow };
})();
