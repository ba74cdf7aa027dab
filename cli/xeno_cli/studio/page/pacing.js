"use strict";

const pacingView = (() => {
  const OUTCOMES = {
    said: "var(--accent)", cut: "var(--warn)", chance: "var(--faint)", "priority or gap": "var(--oh)", cooldown: "var(--ih)", "condition, spent": "var(--muted)",
    other: "var(--aa)",
  };
  const PAGE = crypto.randomUUID(), say = ownStatus(), saySaved = ownStatus();
  let asked = 0, timer = 0, project = null, saving = false, fetched = 0;
  const settings = () => ({ ...rulesTable.edited(), source: $("pace-source").value, runs: $("pace-runs").valueAsNumber });

  function clear() {
    for (const id of ["pace-span", "pace-figures", "pace-charts"]) show($(id));
    showSkipped($("pace-skipped"));
  }

  /** The figures first, and then the same with advice, which has to be tried. */
  async function measure() {
    clearTimeout(timer);
    if (!rulesTable.version()) return;
    const ticket = ++asked, request = { ...settings(), playthrough: $("pace-playthrough").checked, page: PAGE, ticket };
    $("pace").setAttribute("aria-busy", true);
    try {
      const { reports, table, doubts, skipped } = await api("pace", {}, JSON.stringify(request));
      if (ticket !== asked) return;
      say();
      rulesTable.annotate(table, doubts);
      showSkipped($("pace-skipped"), skipped);
      drawFigures(reports);
      $("pace").classList.remove("stale");
      $("pace").setAttribute("aria-busy", false);
      if (!reports.at(-1).findings.length || tuningPanel.isBusy()) return;
      $("pace-advising").hidden = false;
      const advised = await api("pace", {}, JSON.stringify({ ...request, advice: true }));
      if (ticket === asked) $("pace-findings").replaceWith(findingsCard(advised.reports.at(-1).findings));
    } catch (error) {
      if (ticket !== asked) return;
      if (error.conflict) return await refresh();
      say(error.message, true);
      if (rulesTable.blame(error.place)) $("pace").classList.add("stale");
      else clear();
      showSkipped($("pace-skipped"), error.skipped);
      $("pace").setAttribute("aria-busy", false);
    }
  }

  async function merge() {
    const ticket = ++fetched, table = await api("rules");
    if (ticket !== fetched) return;
    if (table.version !== rulesTable.version()) saySaved();
    rulesTable.merge(table);
    $("rules-file").textContent = table.file + (project.read_only ? " (the sample: try edits, but it cannot be saved)" : "");
    showState();
  }

  async function refresh() {
    try {
      if (!saving) await merge();
      measure();
    } catch (error) {
      say(error.message, true);
      broken();
    }
  }

  function broken() {
    asked++;
    clear();
    $("pace").setAttribute("aria-busy", false);
  }

  function showState() {
    $("rules-save").disabled = project.read_only || saving || !rulesTable.isEdited();
    $("rules-discard").disabled = saving || !rulesTable.isEdited();
    if (!rulesTable.isEdited()) $("rules-refused").hidden = true;
    tuningPanel.showState();
  }

  /** What was saved on disk meanwhile is merged in first. Says whether it saved. */
  async function save() {
    saving = $("rules").inert = $("rules-refused").hidden = true;
    showState();
    try {
      await merge();
      if (rulesTable.hasClashes()) throw new Error("the same cells have changed on disk. Choose whose to keep.");
      const saved = await api("rules", {}, JSON.stringify(rulesTable.edited()));
      fetched++;
      rulesTable.replace(saved);
      saySaved(`Saved ${saved.file}.`);
      return true;
    } catch (error) {
      rulesTable.blame(error.place);
      $("rules-refused").textContent = `Not saved: ${error.message}`;
      $("rules-refused").hidden = false;
      return false;
    } finally {
      saving = $("rules").inert = false;
      showState();
      measure();
    }
  }

  // The figures. With two reports, the first is before the edits.

  const card = (title, ...content) => html("div", { class: "card" }, html("h3", {}, title), content);
  const findingsCard = (findings) => fill(card("Findings", findings.length ? html("ul", { class: "findings" }, findings.map((finding) => html("li", {},
    finding.row ? html("button", { onclick: () => rulesTable.reveal(finding.row, finding.column) }, finding.text) : finding.text))) : "Nothing to change.",
  html("p", { id: "pace-advising", class: "muted", hidden: "" }, "Trying changes that might help…")), { id: "pace-findings" }, []);

  function drawFigures(reports) {
    const now = reports.at(-1), percent = (share) => (share === null ? "–" : `${Math.round(100 * share)}%`);
    const compared = (pick) => {
      const [was, is] = [pick(reports[0]), pick(now)];
      return was === is ? is : [html("span", { class: "was" }, `${was} → `), is];
    };
    const bars = (names, pieces, figure) => html("div", { class: "bars" }, names.map((name) => [html("span", {}, name),
      html("div", {}, reports.map((report) => html("div", { class: report === now ? "bar" : "bar before" }, pieces(report, name).map(([share, colour, tip]) =>
        html("i", { style: { width: `${100 * share}%`, background: colour }, "data-tip": tip }))))),
      html("span", {}, figure(name))]).flat());
    const counts = (report, name) => report.categories[name] ?? { asked: 0, said: 0, cut: 0, dropped: {} };
    const outcomes = (report, name) => {
      const { asked: total, said, cut, dropped } = counts(report, name);
      const kind = (reason) => (reason in OUTCOMES ? reason : /priority|gap|expired/.test(reason) ? "priority or gap" :
        /condition|spent/.test(reason) ? "condition, spent" : /cooldown/.test(reason) ? "cooldown" : "other");
      return Object.entries({ said: said - cut, cut, ...dropped }).map(([reason, count]) => [count / total, OUTCOMES[kind(reason)], `${name}: ${count} ${spaced(reason)}`]);
    };
    const busiest = Math.max(0.01, ...reports.flatMap((report) => Object.values(report.characters).map((who) => who.per_minute)));
    const categories = [...new Set(reports.flatMap((report) => Object.keys(report.categories)))].sort((a, b) => counts(reports[0], b).said - counts(reports[0], a).said);

    $("pace-span").textContent = `${Math.round(now.seconds / 60)} minutes, ${Math.round(now.battle_seconds / 60)} in battle${reports.length > 1 ? " · thin bars are before your edits" : ""}`;
    show($("pace-figures"), tiles([
      ["Talking in battle", compared((report) => percent(report.talking.battle))], ["In the field", compared((report) => percent(report.talking.field))],
      ["Lines a minute", compared((report) => report.lines_per_minute.toFixed(1))], ["Art calls heard", compared((report) => percent(report.art_calls.heard))],
      ["Art calls late", compared((report) => percent(report.art_calls.late))],
      ...Object.keys(now.other_channels).map((name) => [`Channel ${name}`, compared((report) => percent(report.other_channels[name] ?? 0))])]));
    show($("pace-charts"),
      findingsCard(now.findings),
      card("Lines a minute", bars(Object.keys(now.characters), (report, name) => [[(report.characters[name]?.per_minute ?? 0) / busiest, "var(--accent)",
        Object.entries(report.characters[name]?.categories ?? {}).map(([category, rate]) => `${category} ${rate.toFixed(2)}`).join("\n")]],
      (name) => compared((report) => (report.characters[name]?.per_minute ?? 0).toFixed(2)))),
      card("What became of each request", html("p", { class: "key" }, Object.entries(OUTCOMES).map(([name, background]) => [html("i", { style: { background } }), name])),
        bars(categories, outcomes, (name) => [compared((report) => String(counts(report, name).said)), ` of ${counts(now, name).asked}`])),
      card("Heard again soonest", html("div", { class: "bars" }, now.repeats.slice(0, 8).map((entry) => [html("span", {}, entry.character),
        html("span", {}, phrase(entry.subtitle || entry.line, now.text)), html("span", {}, entry.soonest === null ? `every ${Math.round(entry.every)} s` : `after ${Math.round(entry.soonest)} s`)]).flat())),
      now.never_reached.length > 0 && html("details", { class: "card", id: "pace-unreached" }, html("summary", {}, `Conditional lines never reached: ${now.never_reached.length}`),
        now.never_reached.map((line) => html("p", {}, html("b", {}, `${line.character}: ${line.line}`), ` if ${line.condition} `, html("span", { class: "muted" }, `(${line.why})`)))),
      html("details", { class: "card" }, html("summary", {}, `${now.never_played.length} lines never played`),
        [...Map.groupBy(now.never_played, (line) => line.character)].map(([who, lines]) => html("p", { class: "muted" }, html("b", {}, `${who}: `), lines.map((line) => line.line).join(", ")))));
  }

  rulesTable.onEdit(() => {
    asked++; // figures that are on their way are for the table as it was
    saySaved();
    showState();
    $("pace").setAttribute("aria-busy", true);
    clearTimeout(timer);
    timer = setTimeout(measure, 350);
  });
  tuningPanel.connect({ settings, save, measure, canSave: () => !project.read_only });
  $("rules-discard").onclick = () => { if (confirm("Discard your edits to the rules?")) rulesTable.discard(); };
  $("rules-save").onclick = save;
  $("pace-source").onchange = $("pace-runs").onchange = $("pace-playthrough").onchange = measure;
  addEventListener("beforeunload", (event) => { if (!project?.read_only && rulesTable.isEdited()) event.preventDefault(); });

  function open(loaded) {
    options($("pace-source"), loaded.sources);
    if (!project) $("pace-source").value = "travel";
    project = loaded;
    tuningPanel.follow();
    return refresh();
  }

  return { open, follow: open, broken };
})();
