"use strict";

const pacingView = (() => {
  const OUTCOMES = {
    said: "var(--accent)", cut: "var(--warn)", chance: "var(--faint)", "priority or gap": "var(--oh)", cooldown: "var(--ih)", "condition, spent": "var(--muted)",
    other: "var(--aa)",
  };
  let table = null, before = null, asked = 0, timer = 0, readOnly = false;
  const inputs = () => [...$("rules").querySelectorAll("input")];
  const edits = () => inputs().filter((input) => input.value !== input.defaultValue).map((input) => [+input.dataset.row, input.dataset.column, input.value]);
  const cell = (row, column) => inputs().find((input) => +input.dataset.row === row && input.dataset.column === column);
  const request = (changes) => JSON.stringify({ version: table.version, edits: changes, source: $("pace-source").value, runs: Math.round($("pace-runs").value) || 1,
    playthrough: $("pace-playthrough").checked });

  // The table

  const tableRow = ({ number, cells, effective }) => html("tr", {}, table.columns.map((column) => html("td", {}, html("input", {
    value: cells[column] ?? "", placeholder: effective[column], "data-row": number, "data-column": column, spellcheck: "false",
    "aria-label": `${cells.Category ?? "New rule"}${cells.Art ? ` (${cells.Art})` : ""} ${column}`,
  }))));

  function drawTable(loaded) {
    table = loaded;
    before = null;
    $("rules-file").textContent = table.file + (readOnly ? " (the sample: try edits, but it cannot be saved)" : "");
    show($("rules"), html("thead", {}, html("tr", {}, table.columns.map((column) => html("th", { scope: "col" }, column)))), html("tbody", {}, table.rows.map(tableRow)));
    $("rules-save").disabled = true;
    return measure();
  }

  function blame(error) {
    const [, row, column] = /^row (\d+), (.+)$/.exec(error.place ?? "") ?? [];
    cell(+row, column)?.setAttribute("aria-invalid", true);
    status(row ? `${error.message.slice(error.message.indexOf("row "))}` : error.message, true);
  }

  async function measure() {
    const ticket = ++asked, changes = edits();
    for (const input of inputs()) input.removeAttribute("aria-invalid");
    $("pace").setAttribute("aria-busy", true);
    try {
      const base = before ?? (await api("pace", {}, request([]))).figures;
      if (ticket !== asked) return;
      before = base;
      const after = changes.length ? await api("pace", {}, request(changes)) : { figures: before, table };
      if (ticket !== asked) return;
      const inForce = new Map(after.table.rows.map((row) => [row.number, row.effective]));
      for (const input of inputs()) input.placeholder = inForce.get(+input.dataset.row)?.[input.dataset.column] ?? "";
      drawFigures(changes.length ? [before, after.figures] : [before]);
      if ($("status").classList.contains("error")) status("");
    } catch (error) {
      if (ticket === asked) blame(error);
    } finally {
      if (ticket === asked) $("pace").setAttribute("aria-busy", false);
    }
  }

  // The figures. With two reports, the first is before the edits.

  function drawFigures(reports) {
    const now = reports.at(-1), percent = (share) => (share === null ? "–" : `${Math.round(100 * share)}%`);
    const compared = (pick) => {
      const [was, is] = [pick(reports[0]), pick(now)];
      return was === is ? is : [html("span", { class: "was" }, `${was} → `), is];
    };
    const card = (title, ...content) => html("div", { class: "card" }, html("h3", {}, title), content);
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
      ...Object.keys(now.other_channels).map((name) => [`Channel ${name}`, compared((report) => percent(report.other_channels[name] ?? 0))])]));
    show($("pace-charts"),
      card("Findings", now.findings.length ? html("ul", { class: "findings" }, now.findings.map((finding) => html("li", {},
        finding.row ? html("button", { onclick: () => cell(finding.row, finding.column)?.select() }, finding.text) : finding.text))) : "Nothing to change."),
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

  const reload = async () => drawTable(await api("rules"));

  $("rules").oninput = (event) => {
    event.target.classList.toggle("edited", event.target.value !== event.target.defaultValue);
    $("rules-save").disabled = readOnly || !edits().length;
    clearTimeout(timer);
    timer = setTimeout(measure, 350);
  };
  $("rules").onkeydown = (event) => {
    const step = { ArrowDown: 1, Enter: 1, ArrowUp: -1 }[event.key], cells = inputs();
    if (!step) return;
    event.preventDefault();
    cells[cells.indexOf(event.target) + step * table.columns.length]?.select();
  };
  $("rules-add").onclick = () => {
    const number = Math.max(table.next_row, ...inputs().map((input) => +input.dataset.row + 1));
    $("rules").tBodies[0].appendChild(tableRow({ number, cells: {}, effective: {} })).querySelector("input").focus();
  };
  $("rules-reload").onclick = guarded(async () => { status(""); await reload(); });
  $("rules-save").onclick = async () => {
    clearTimeout(timer);
    try {
      const saved = await api("rules", {}, request(edits()));
      status(`Saved ${saved.file}.`);
      await drawTable(saved);
    } catch (error) {
      blame(error);
    }
  };
  $("pace-source").onchange = $("pace-runs").onchange = $("pace-playthrough").onchange = () => { before = null; measure(); };
  addEventListener("beforeunload", (event) => { if (!readOnly && edits().length) event.preventDefault(); });

  return {
    async open(project) {
      readOnly = project.read_only;
      options($("pace-source"), project.sources);
      if (!table) $("pace-source").value = "travel";
      before = null; // the language may have changed
      await (edits().length ? measure() : reload());
    },
  };
})();
