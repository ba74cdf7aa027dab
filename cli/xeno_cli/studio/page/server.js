// Requests to the studio's server. A bake's report has no server, and holds its answers itself.

import { state } from "studio/store.js";

/** @import { Detail, Motion, Summary } from "studio/takes/types.js" */
/** @import { Skipped } from "studio/types.js" */

/** @type {{ takes: Summary[], details: Record<string, Detail>, motions: Record<string, Motion> } | null} */
export const REPORT = JSON.parse(document.getElementById("report")?.textContent ?? "null");

export const STOPPED = "The studio has stopped. Run xeno-voice studio again.";
export const READ_ONLY = "The sample cannot be changed. Run xeno-voice init DIR for a copy of your own.";

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {{ isConflict?: boolean, table?: string, place?: string, skipped?: Skipped }} more
   */
  constructor(message, { isConflict = false, table, place, skipped } = {}) {
    super(message);
    /** The file has changed since the page read it. */
    this.isConflict = isConflict;
    /** The edited cell that is at fault, as in `row 3, Chance`, and its table. */
    this.place = place;
    this.table = table;
    this.skipped = skipped;
  }
}

/** @type {(error: unknown) => Refusal} */
export const asRefusal = (error) =>
  error instanceof Refusal ? error : new Refusal(error instanceof Error ? error.message : String(error));

/** @type {(route: string, query?: Record<string, string>) => string} */
export const urlOf = (route, query = {}) => `/api/${route}?${new URLSearchParams(query)}`;

/** @type {(route: string, query?: Record<string, string>) => Promise<any>} */
export const get = (route, query) => answerTo(urlOf(route, query), {});

/**
 * Bytes are sent as they are, and anything else as JSON.
 * @type {(route: string, content: unknown, query?: Record<string, string>) => Promise<any>}
 */
export const post = (route, content, query) =>
  answerTo(urlOf(route, { ...query, project: state.app.projectKey }), {
    method: "POST",
    body: content instanceof ArrayBuffer ? content : JSON.stringify(content),
  });

/**
 * @param {string} url
 * @param {RequestInit} request
 */
async function answerTo(url, request) {
  const response = await fetch(url, request).catch(() => {
    throw new Refusal(STOPPED);
  });
  const answer = await response.json().catch(() => ({ error: "The studio could not do that; its terminal says why." }));
  if (response.ok && !("error" in answer)) return answer;
  throw new Refusal(answer.error, {
    isConflict: response.status === 409,
    table: answer.table,
    place: answer.place,
    skipped: answer.skipped,
  });
}

/**
 * @param {File} file
 * @param {number} limit in bytes
 */
export async function bytesOf(file, limit) {
  if (file.size > limit) {
    throw new Refusal(`${file.name} is ${Math.ceil(file.size / 2 ** 20)} MB, over the limit of ${limit / 2 ** 20} MB.`);
  }
  return file.arrayBuffer().catch(() => {
    throw new Refusal(`${file.name} is a folder, or cannot be read.`);
  });
}
