import type { Note, Skipped } from "studio/types.js";

// What the server says

/** A row number, a column and the cell's text. */
export type Cell = [number, string, string];

export type TableName = "rules" | "triggers" | "channels";

export interface BuiltIn {
  cells: Record<string, string>;
  meaning: string;
  /** The row of the project's own that changes it, or turns it off. */
  replaced: { row: number; is_off: boolean } | null;
}

export type Tables = Record<TableName, Table>;

export interface Table {
  name: TableName;
  file: string;
  version: string;
  /** The columns that say which row it is. */
  naming: string[];
  columns: string[];
  meanings: Record<string, string>;
  built_in?: BuiltIn[];
  next_row: number;
  rows: { number: number; key: string; cells: Record<string, string>; effective: Record<string, string> }[];
}

export interface Change {
  row: number | null;
  category: string;
  art: string;
  column: string;
  value: string;
}

export interface Finding {
  trouble: string;
  steps: string[];
  outcome: string;
  row: number | null;
  column: string;
  category: string;
  art: string;
  changes?: Change[];
  /** Whose table lacks a line. */
  character?: string;
}

export interface Counts {
  asked: number;
  said: number;
  cut: number;
  dropped: Record<string, number>;
}

export interface Figures {
  text: string;
  seconds: number;
  battle_seconds: number;
  talking: { all: number | null; battle: number | null; field: number | null };
  lines_per_minute: number;
  art_calls: { asked: number; heard: number | null; late: number | null };
  other_channels: Record<string, number | null>;
  characters: Record<string, { per_minute: number; categories: Record<string, number> }>;
  categories: Record<string, Counts>;
  repeats: { character: string; line: string; subtitle: string; soonest: number | null; every: number }[];
  never_reached: { character: string; line: string; condition: string; why: string }[];
  never_played: { character: string; line: string }[];
  findings: Finding[];
}

export interface Pace {
  /** If there are two, the first is without the edits. */
  reports: Figures[];
  tables: Tables;
  doubts: Record<TableName, [number, string][]>;
  skipped: Skipped;
}

export interface Wishes {
  wishes: string[];
  /** No rule is every rule, and no column every column. */
  locks: { rule: string | null; column: string | null; text: string }[];
  /** What a wish about each figure may name. */
  subjects: Record<string, string[]>;
}

/** `before` and `after` are the figure, and the least and the most in one run. */
export interface Outcome {
  wish: string;
  before: string[];
  after: string[];
  met: boolean;
}

export interface Proposal {
  met: boolean;
  ran_out: boolean;
  cells: Cell[];
  changes: { row: number; is_new_row: boolean; rule: string; column: string; before: string; after: string }[];
  wishes: Outcome[];
  others: Outcome[];
  losses: { category: string; before: number; after: number }[];
  obstacles: { text: string; write: string[] }[];
  seeds: number[];
}

// What the page keeps

export interface Row {
  /** It stays the same when the row's number changes. */
  id: string;
  number: number;
  /** A row that is not on disk has none, and no `cells`. */
  key: string | null;
  cells: Record<string, string>;
  effective: Record<string, string>;
  /** The edits, by column. */
  mine: Record<string, string>;
  /** The edited columns that have changed on disk too. */
  clashes: string[];
  /** The edit, or null for none, that stood in each cell before a proposal. */
  prior: Record<string, string | null>;
  /** It was edited here, and removed on disk. */
  isGone: boolean;
}

/** A table with the page's edits. */
export interface Sheet extends Omit<Table, "rows"> {
  rows: Row[];
}

export type Sheets = Record<TableName, Sheet>;

export interface Search {
  id: string;
  isCancelled: boolean;
  stage: string;
  done: number;
  total: number;
  seconds: number;
}

export interface PacingState {
  source: string;
  /** As it was typed. */
  runs: string;
  isPlaythrough: boolean;
  sheets: Sheets | null;
  shown: TableName;
  scrollTop: number;
  isSaving: boolean;
  /** What came of the last save. It is shown while the table is still as it was `about`. */
  saveNote: (Note & { about: string }) | null;
  /** The words typed for a missing line, and what came of adding it, by finding. */
  newLines: Record<string, { words: string; note: Note | null }>;
  wishForm: { subject: string; figure: string; sign: string; amount: string };
  wishes: string;
  locks: string;
  mayChangePriorities: boolean;
  mayRaiseWaits: boolean;
  setsFileAside: boolean;
  search: Search | null;
  /** `about` is the table as it was when the proposal came. */
  proposal: (Proposal & { source: string; about: string }) | null;
  tuneNote: Note | null;
}
