"use strict";
// The rules table of the Pacing view. Edits belong to a rule, not to a row number, so they outlast a change on disk.

const rulesTable = (() => {
  // Each row has the `cells` on disk (none, if it has no `key`), and by column: `mine`, the edits; `clashes`, those
  // that the disk changed too; and `prior`, what stood there before a proposal.
  let table = null, rows = [], changed = () => {};
  const blank = (fields) => ({ key: null, cells: {}, effective: {}, mine: {}, clashes: {}, prior: {}, ...fields });
  const onDisk = (row, column) => row.cells[column] ?? "";
  const textOf = (row, column) => row.mine[column] ?? onDisk(row, column);
  const nameOf = (row) => `${row.cells.Category ?? (row.mine.Category || "New rule")}${textOf(row, "Art") ? ` (${textOf(row, "Art")})` : ""}`;
  const inputs = () => [...$("rules").querySelectorAll("input")];
  const input = (number, column) => inputs().find((each) => +each.dataset.row === number && each.dataset.column === column);
  const edits = () => rows.flatMap((row) => Object.entries(row.mine).map(([column, text]) => [row.number, column, text]));
  const isEmpty = (row) => row.key === null && !Object.keys(row.mine).length;

  function set(row, column, text) {
    if (text === onDisk(row, column)) delete row.mine[column];
    else row.mine[column] = text;
  }

  function append(row) {
    rows.push(Object.assign(row, { number: Math.max(table.next_row, ...rows.map((other) => other.number + 1)) }));
    return row;
  }

  const classes = (row, column) => [column in row.mine && "edited", column in row.clashes && "clash", column in row.prior && "proposed"].filter(Boolean).join(" ");

  function draw() {
    const focused = rows.flatMap((row) => Object.entries(row.inputs ?? {}).map(([column, was]) => ({ row, column, was }))).find(({ was }) => was === document.activeElement);
    const cell = (row, column) => html("td", {}, row.inputs[column] = html("input", {
      value: textOf(row, column), placeholder: row.effective[column], class: classes(row, column), spellcheck: "false",
      title: ["Category", "Art", "Channel"].includes(column) ? textOf(row, column) : null, // which may be cut short
      "data-row": row.number, "data-column": column, "aria-label": `${nameOf(row)} ${column}`,
    }));
    for (const row of rows) row.inputs = {};
    show($("rules"), html("thead", {}, html("tr", {}, ["Row", ...table.columns].map((column) => html("th", { scope: "col" }, column)))),
      html("tbody", {}, rows.map((row) => html("tr", {}, html("th", { scope: "row" }, row.number), table.columns.map((column) => cell(row, column))))));
    focused?.row.inputs[focused.column].focus({ preventScroll: true });
    focused?.row.inputs[focused.column].setSelectionRange(focused.was.selectionStart, focused.was.selectionEnd);
    drawClashes();
  }

  function drawClashes() {
    const said = rows.flatMap((row) => (row.isGone ? [`${nameOf(row)}, which you edited, was removed on disk.`] : Object.keys(row.clashes).map((column) =>
      `${nameOf(row)}, ${column} changed on disk to ${onDisk(row, column) || "empty"}; yours is ${textOf(row, column) || "empty"}.`)));
    $("rules-clash").hidden = !said.length;
    show($("rules-clashes"), said.map((text) => html("li", {}, text)));
  }

  function replace(loaded) {
    table = loaded;
    rows = table.rows.map(blank);
    draw();
  }

  /** Takes the table on disk, and keeps the edits. A rule that was edited here and removed there becomes a new row. */
  function merge(loaded) {
    if (loaded.version === table?.version) return;
    const old = rows, spelt = (row) => JSON.stringify(["Category", "Art"].map((column) => textOf(row, column).trim().toLowerCase()));
    table = loaded;
    rows = table.rows.map(blank);
    const unclaimed = rows.filter((row) => !old.some((was) => was.key === row.key));
    for (const was of old) {
      const row = was.key === null ? unclaimed.find((each) => spelt(each) === spelt(was)) : rows.find((each) => each.key === was.key);
      if (row) {
        for (const [column, text] of Object.entries(was.mine)) {
          if (was.key === null && ["Category", "Art"].includes(column)) continue;
          set(row, column, text);
          if (column in row.mine && (column in was.clashes || onDisk(row, column) !== onDisk(was, column))) row.clashes[column] = true;
          if (column in row.mine && column in was.prior) row.prior[column] = was.prior[column];
        }
        row.inputs = was.inputs;
      } else if (was.key === null) append(was);
      else if (Object.keys(was.mine).length) {
        const kept = append(blank({ isGone: true, inputs: was.inputs }));
        for (const column of table.columns) set(kept, column, textOf(was, column));
      }
    }
    draw();
  }

  /** Changes every row with `change`, which may ask for one to be taken out by returning false. */
  function revise(change) {
    rows = rows.filter((row) => change(row) !== false && !isEmpty(row));
    const added = rows.filter((row) => row.key === null);
    rows = rows.filter((row) => row.key !== null);
    added.forEach(append);
    draw();
    changed();
  }

  function reveal(number, column) {
    const found = input(number, column);
    found?.scrollIntoView({ block: "center", inline: "nearest" });
    found?.focus();
    found?.select();
  }

  function blame(place) {
    const [, number, column] = /^row (\d+), (.+)$/.exec(place ?? "") ?? [];
    for (const each of inputs()) each.removeAttribute("aria-invalid");
    input(+number, column)?.setAttribute("aria-invalid", true);
    return place !== undefined;
  }

  $("rules").oninput = ({ target }) => {
    const row = rows.find((each) => each.number === +target.dataset.row), { column } = target.dataset;
    set(row, column, target.value);
    delete row.prior[column];
    if (!(column in row.mine)) delete row.clashes[column];
    target.className = classes(row, column);
    drawClashes();
    changed();
  };
  $("rules").onkeydown = (event) => {
    const step = { ArrowDown: 1, Enter: 1, ArrowUp: -1 }[event.key], cells = inputs();
    if (!step) return;
    event.preventDefault();
    const next = cells[cells.indexOf(event.target) + step * table.columns.length];
    next?.focus();
    next?.select();
  };
  $("rules-add").onclick = () => {
    if (!table) return;
    const { number } = append(blank());
    draw();
    reveal(number, "Category");
  };
  $("rules-mine").onclick = () => revise((row) => { row.clashes = {}; row.isGone = false; });
  $("rules-theirs").onclick = () => revise((row) => {
    for (const column of Object.keys(row.clashes)) { delete row.mine[column]; delete row.prior[column]; }
    row.clashes = {};
    return !row.isGone;
  });

  return {
    merge, replace, reveal, blame,
    version: () => table?.version,
    edited: () => ({ version: table?.version, edits: edits() }),
    isEdited: () => edits().length > 0,
    hasClashes: () => !$("rules-clash").hidden,
    hasProposal: () => rows.some((row) => Object.keys(row.prior).length),
    onEdit(listener) { changed = listener; },
    discard: () => revise((row) => { Object.assign(row, { mine: {}, clashes: {}, prior: {} }); }),

    /** Shows the values in force, and what is odd about any rule's name, for a table that was found sound. */
    annotate(played, doubts) {
      const inForce = new Map(played.rows.map((row) => [row.number, row.effective]));
      blame();
      for (const row of rows) {
        row.effective = inForce.get(row.number) ?? {};
        for (const [column, each] of Object.entries(row.inputs)) each.placeholder = row.effective[column] ?? "";
        row.inputs.Category.closest("tr").classList.toggle("doubtful", doubts.some(([number]) => number === row.number));
      }
      show($("rules-doubts"), doubts.map(([number, text]) => html("li", {}, `Row ${number}: ${text}.`)));
    },

    propose(cells) {
      for (const row of rows) row.prior = {};
      for (const [number, column, text] of cells) {
        if (!rows.some((row) => row.number === number)) rows.push(blank({ number }));
        const row = rows.find((each) => each.number === number);
        row.prior[column] = row.mine[column];
        set(row, column, text);
      }
      draw();
      changed();
    },

    /** Ends a proposal. Its cells stay as edits, or go back to what they held; one that was typed in since stays. */
    settle: (keep) => revise((row) => {
      const isNamedByIt = "Category" in row.prior, isTypedIn = Object.keys(row.mine).some((column) => !(column in row.prior));
      for (const [column, text] of keep ? [] : Object.entries(row.prior)) {
        if (isNamedByIt && isTypedIn && ["Category", "Art"].includes(column)) continue;
        set(row, column, text ?? onDisk(row, column));
        if (!(column in row.mine)) delete row.clashes[column];
      }
      row.prior = {};
    }),
  };
})();
