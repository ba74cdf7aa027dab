// A table with the page's edits. Edits belong to a row and not to its number, so they outlast a change on disk.
// These functions only make one sheet from another.

import { newId } from "studio/numbers.js";

/** @import { Cell, Change, Row, Sheet, Table } from "studio/pacing/types.js" */

/** @type {(fields: Partial<Row>) => Row} */
const newRow = (fields) => ({
  id: newId(),
  number: 0,
  key: null,
  cells: {},
  effective: {},
  mine: {},
  clashes: [],
  prior: {},
  isGone: false,
  ...fields,
});

/** @type {(row: Row, column: string) => string} */
export const onDisk = (row, column) => row.cells[column] ?? "";

/** @type {(row: Row, column: string) => string} */
export const textOf = (row, column) => row.mine[column] ?? onDisk(row, column);

/**
 * A row that is on disk keeps the name that it has there, while its first cell is being typed over.
 * @type {(table: Pick<Table, "naming">, row: Row) => string}
 */
export function nameOf({ naming: [first, ...rest] }, row) {
  const more = rest
    .map((column) => textOf(row, column))
    .filter(Boolean)
    .join(", ");
  return `${row.cells[first] ?? (row.mine[first] || "New row")}${more && ` (${more})`}`;
}

/** @type {(table: Pick<Table, "naming">, row: Row) => string} */
const spelling = ({ naming }, row) => naming.map((column) => textOf(row, column).trim().toLowerCase()).join("\n");

/** @param {Row} row */
const isEdited = (row) => Object.keys(row.mine).length > 0;

/** @type {(sheet: Sheet) => Cell[]} */
export const editsOf = ({ rows }) =>
  rows.flatMap((row) =>
    Object.entries(row.mine).map(([column, text]) => /** @type {Cell} */ ([row.number, column, text])),
  );

/** @param {Sheet} sheet */
export const hasClashes = ({ rows }) => rows.some((row) => row.isGone || row.clashes.length);

/** @param {Sheet} sheet */
export const hasProposal = ({ rows }) => rows.some((row) => Object.keys(row.prior).length);

/**
 * @template T
 * @param {Record<string, T>} record
 * @param {string} name
 */
const without = (record, name) => Object.fromEntries(Object.entries(record).filter(([other]) => other !== name));

/**
 * The cell is then the user's own, and no longer a proposal's.
 * @type {(row: Row, column: string, text: string) => Row}
 */
function withText(row, column, text) {
  const prior = without(row.prior, column);
  if (text !== onDisk(row, column)) return { ...row, prior, mine: { ...row.mine, [column]: text } };
  return { ...row, prior, mine: without(row.mine, column), clashes: row.clashes.filter((other) => other !== column) };
}

/**
 * Those that are not on disk go last, and are numbered on from the file's end.
 * @type {(sheet: Omit<Sheet, "rows">, rows: Row[]) => Sheet}
 */
function withRows(sheet, rows) {
  const added = rows.filter((row) => row.key === null).map((row, at) => ({ ...row, number: sheet.next_row + at }));
  return { ...sheet, rows: [...rows.filter((row) => row.key !== null), ...added] };
}

/**
 * A new row that is left with no edit goes.
 * @type {(sheet: Sheet, change: (row: Row) => Row) => Sheet}
 */
const revised = (sheet, change) =>
  withRows(
    sheet,
    sheet.rows.map(change).filter((row) => row.key !== null || isEdited(row)),
  );

/** @type {(sheet: Sheet, number: number, column: string, text: string) => Sheet} */
export const typed = (sheet, number, column, text) => ({
  ...sheet,
  rows: sheet.rows.map((row) => (row.number === number ? withText(row, column, text) : row)),
});

/**
 * The new row is the last.
 * @type {(sheet: Sheet, cells?: Record<string, string>) => Sheet}
 */
export const withNewRow = (sheet, cells = {}) =>
  withRows(sheet, [
    ...sheet.rows,
    newRow({ mine: Object.fromEntries(Object.entries(cells).filter(([, text]) => text)) }),
  ]);

/** @type {(sheet: Sheet, category: string, art: string) => Row | undefined} */
export const rowFor = (sheet, category, art) =>
  sheet.rows.find((row) => spelling(sheet, row) === `${category}\n${art}`.toLowerCase());

/**
 * A finding's advice, with a new row for a rule that has none, and with a decimal comma if the table has those.
 * @type {(sheet: Sheet, changes: Change[]) => Sheet}
 */
export function advised(sheet, changes) {
  const hasCommas = sheet.rows.some((row) => Object.values(row.cells).some((text) => /\d,\d/.test(text)));
  return changes.reduce((before, { row, category, art, column, value }) => {
    const grown =
      row === null && !rowFor(before, category, art) ? withNewRow(before, { Category: category, Art: art }) : before;
    return typed(
      grown,
      row ?? rowFor(grown, category, art)?.number ?? 0,
      column,
      hasCommas ? value.replace(".", ",") : value,
    );
  }, sheet);
}

/**
 * The table on disk, with the edits of the sheet. A row that was edited here and removed there becomes a new row.
 * @type {(sheet: Sheet | null, table: Table) => Sheet}
 */
export function merged(sheet, table) {
  const old = sheet?.rows ?? [];
  const fresh = table.rows.map(newRow);
  const pairs = paired(table, old, fresh);
  const found = new Set(pairs.values());
  const rows = fresh.map((row) => {
    const was = pairs.get(row);
    return was ? carriedOver(table, was, row) : row;
  });
  const left = old
    .filter(
      (was) =>
        !found.has(was) && (was.key === null || (isEdited(was) && table.columns.some((column) => textOf(was, column)))),
    )
    .map((was) => {
      const texts = table.columns.map((column) => [column, textOf(was, column)]).filter(([, text]) => text);
      return was.key === null ? was : newRow({ id: was.id, isGone: true, mine: Object.fromEntries(texts) });
    });
  return withRows(table, [...rows, ...left]);
}

/**
 * What each row on disk was: a row that is just like it, or else the only one left with its key, or else one that was
 * added or renamed here. Twins that cannot be told apart are not guessed at.
 * @type {(table: Table, old: Row[], fresh: Row[]) => Map<Row, Row>}
 */
function paired(table, old, fresh) {
  /** @type {Map<Row, Row>} */
  const pairs = new Map();
  const [left, keys] = [new Set(old), new Set(fresh.map((row) => row.key))];
  /** @type {(rows: Row[], row: Row) => boolean} */
  const hasOneLike = (rows, row) => rows.filter((other) => other.key === row.key).length === 1;
  /** @type {((was: Row, now: Row) => boolean)[]} */
  const tests = [
    (was, now) => was.key === now.key && table.columns.every((column) => onDisk(was, column) === onDisk(now, column)),
    (was, now) =>
      was.key === now.key &&
      hasOneLike([...left], was) &&
      hasOneLike(
        fresh.filter((row) => !pairs.has(row)),
        now,
      ),
    (was, now) => !keys.has(was.key) && spelling(table, was) === spelling(table, now),
  ];
  for (const test of tests) {
    for (const now of fresh.filter((row) => !pairs.has(row))) {
      const was = [...left].find((row) => test(row, now));
      if (!was) continue;
      pairs.set(now, was);
      left.delete(was);
    }
  }
  return pairs;
}

/** @type {(table: Table, was: Row, now: Row) => Row} */
function carriedOver({ naming }, was, now) {
  const isNamedOnDisk = (/** @type {string} */ column) => was.key === null && naming.includes(column);
  const edits = Object.entries(was.mine).filter(
    ([column, text]) => text !== onDisk(now, column) && !isNamedOnDisk(column),
  );
  const columns = edits.map(([column]) => column);
  return {
    ...now,
    id: was.id,
    mine: Object.fromEntries(edits),
    clashes: columns.filter((column) => was.clashes.includes(column) || onDisk(now, column) !== onDisk(was, column)),
    prior: Object.fromEntries(Object.entries(was.prior).filter(([column]) => columns.includes(column))),
  };
}

/** @param {Sheet} sheet */
export const discarded = (sheet) => revised(sheet, (row) => ({ ...row, mine: {}, clashes: [], prior: {} }));

/** @param {Sheet} sheet */
export const keepingMine = (sheet) => revised(sheet, (row) => ({ ...row, clashes: [], isGone: false }));

/** @param {Sheet} sheet */
export const takingTheirs = (sheet) =>
  revised(sheet, (row) =>
    row.isGone
      ? { ...row, mine: {} }
      : row.clashes.reduce((each, column) => withText(each, column, onDisk(row, column)), row),
  );

/**
 * Each cell remembers what it held, so that the proposal can be undone.
 * @type {(sheet: Sheet, cells: Cell[]) => Sheet}
 */
export function proposed(sheet, cells) {
  const rows = new Map(sheet.rows.map((row) => [row.number, row]));
  for (const [number, column, text] of cells) {
    const row = rows.get(number) ?? newRow({ number });
    rows.set(number, { ...withText(row, column, text), prior: { ...row.prior, [column]: row.mine[column] ?? null } });
  }
  return { ...sheet, rows: [...rows.values()] };
}

/** @param {Sheet} sheet */
export const withProposalKept = (sheet) => revised(sheet, (row) => ({ ...row, prior: {} }));

/**
 * A cell that has been typed in since stays, and so does the name of a new row that has one.
 * @param {Sheet} sheet
 */
export const withProposalUndone = (sheet) =>
  revised(sheet, (row) => {
    const keepsItsName = Object.keys(row.mine).some((column) => !(column in row.prior));
    const undone = Object.entries(row.prior).filter(([column]) => !(keepsItsName && sheet.naming.includes(column)));
    return {
      ...undone.reduce((each, [column, text]) => withText(each, column, text ?? onDisk(row, column)), row),
      prior: {},
    };
  });
