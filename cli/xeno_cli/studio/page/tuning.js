"use strict";
// Tuning from wishes. A proposal goes into the table as edits, so that the figures show all that it does.

const tuningPanel = (() => {
  const EXAMPLES = "battle talk <= 30%\nWildDown heard >= 85%\nrepeat >= 120s";
  let view = null, running = null, proposed = null, filedTrouble = "";
  const linesOf = (id) => $(id).value.split("\n").map((line) => line.trim()).filter(Boolean);
  const state = () => JSON.stringify(rulesTable.edited());
  const cancel = () => { if (running) { running.isCancelled = true; navigator.sendBeacon(`/api/cancel?id=${running.id}`); } };

  function note(text, isError = false) {
    $("tune-note").textContent = text;
    $("tune-note").classList.toggle("error", isError);
  }

  async function watch(search) {
    const began = Date.now();
    while (running === search) {
      const { stage, done, total } = await api("tuning", { id: search.id });
      if (running !== search) return;
      Object.assign($("tune-progress"), { max: total, value: done });
      $("tune-stage").textContent = search.isCancelled ? "Stopping…" : `${stage}${done ? `: ${done} of ${total}` : ""} · ${Math.round((Date.now() - began) / 1000)} s`;
      await new Promise((wake) => setTimeout(wake, 250));
    }
  }

  function setRunning(search) {
    running = search;
    $("tune-running").hidden = !search;
    $("tune-start").disabled = Boolean(search);
    $(search ? "tune-cancel" : "tune-start").focus();
  }

  async function tune() {
    if (!rulesTable.version()) return;
    if (proposed) close(false);
    const search = { id: crypto.randomUUID(), isCancelled: false }, from = state(), settings = view.settings();
    const request = { ...settings, wishes: linesOf("tune-wishes"), locks: linesOf("tune-locks"),
      priorities: $("tune-priorities").checked, waits: $("tune-waits").checked, only: $("tune-only").checked };
    note("");
    setRunning(search);
    if (!$("pace-advising")?.hidden) view.measure(); // which stops the advice that is being tried
    watch(search).catch(() => {}); // the search's own answer says what went wrong
    try {
      const proposal = await api("tune", { id: search.id }, JSON.stringify(request));
      if (search.isCancelled) note("Cancelled. Nothing was changed.");
      else if (state() !== from) note("The table changed during the search. Tune again.", true);
      else offer(proposal, settings.source);
    } catch (error) {
      note(search.isCancelled ? "Cancelled. Nothing was changed." : error.message, !search.isCancelled);
    }
    setRunning(null);
    if (!proposed?.hasCells) view.measure();
  }

  function offer({ met, cells, changes, wishes, others, losses, obstacles, seeds, ran_out: ranOut }, source) {
    const grid = (titles, rows) => html("table", {}, html("tr", {}, titles.map((title) => html("th", { scope: "col" }, title))),
      rows.map((row) => html("tr", {}, row.map((cell) => html("td", {}, cell)))));
    const spread = ([value, low, high]) => [value, low !== high && html("small", {}, `${low} to ${high}`)];
    const outcome = (it) => [it.wish, spread(it.before), spread(it.after), html("b", { class: it.met ? "met" : "error" }, it.met ? "met" : "not met")];
    const every = others.length ? "every wish that was asked for" : "every wish";
    const size = `${changes.length} ${changes.length === 1 ? "cell" : "cells"}`, hasCells = cells.length > 0;
    if (hasCells) rulesTable.propose(cells);
    proposed = { hasCells, state: state() };
    $("proposal-title").textContent = hasCells ? (met ? `Changing ${size} meets ${every}` : `Not every wish is met. The nearest changes ${size}`) :
      met ? `The table already meets ${every}` : "No change was found that helps";
    show($("proposal-body"),
      grid(["Wish", "Before", "After", ""], wishes.map(outcome)),
      others.length > 0 && grid(["On file, and set aside", "Before", "After", ""], others.map(outcome)),
      losses.length > 0 && grid(["Loses over half of its lines", "Before", "After"], losses.map((it) => [it.category, String(it.before), String(it.after)])),
      ranOut && html("p", {}, "The search ran out of time, and this is its best so far. xeno-voice tune --seconds can search for longer."),
      obstacles.map((it) => html("div", {}, html("p", { class: "error" }, it.text),
        it.write.length > 0 && ["Lines to write:", html("ul", { class: "findings" }, it.write.map((line) => html("li", {}, line)))])),
      hasCells && grid(["Row", "Rule", "Column", "Change"], changes.map((it) => [it.is_new_row ? "new" : it.row,
        html("button", { onclick: () => rulesTable.reveal(it.row, it.column) }, it.rule), it.column, `${it.before} → ${it.after}`])),
      html("p", { class: "muted" }, `For ${source}, on seeds ${seeds[0]} to ${seeds.at(-1)}, which were not searched. Under a figure: the least and the most in one run.`));
    $("proposal-undo").hidden = !hasCells;
    $("proposal-accept").textContent = !hasCells ? "Close" : view.canSave() ? "Accept and save" : "Accept";
    showState();
  }

  function close(keep) {
    const { hasCells } = proposed;
    proposed = null;
    if (hasCells) rulesTable.settle(keep);
    showState();
  }

  function showState() {
    if (proposed?.hasCells && !rulesTable.hasProposal()) proposed = null; // it was saved, or discarded
    $("proposal").hidden = !proposed;
    $("proposal-stale").hidden = proposed?.state === state();
  }

  async function follow() {
    try {
      const { wishes } = await api("wishes");
      $("tune-wishes").placeholder = wishes.join("\n") || EXAMPLES;
      $("tune-filed").textContent = wishes.length ? `(besides the ${wishes.length} in the wishes table)` : "(such as these)";
      if ($("tune-note").textContent === filedTrouble) note("");
    } catch (error) {
      note(filedTrouble = error.message, true);
    }
  }

  $("tune-start").onclick = tune;
  $("tune-cancel").onclick = cancel;
  $("proposal-undo").onclick = () => close(false);
  $("proposal-accept").onclick = () => (proposed.hasCells && view.canSave() ? view.save() : close(true));
  addEventListener("pagehide", cancel);

  return { follow, showState, isBusy: () => Boolean(running), connect(given) { view = given; } };
})();
