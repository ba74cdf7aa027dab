// Keeps the server's answers in the store. No view loads anything: it says what it needs to know, given the state.

import { asRefusal } from "studio/server.js";
import { areSame, state, update, watch } from "studio/store.js";

/** @import { Answers, Asked } from "studio/types.js" */

/**
 * @template T
 * @typedef {object} Question
 * @property {() => boolean} isWanted
 * @property {() => unknown[]} [subject] When this changes, the answer is of something else, and goes at once.
 * @property {() => unknown[]} [details] When these change, the answer stays until there is a newer one.
 * @property {() => Promise<T>} ask
 * @property {number} [pause] Milliseconds for which the details must rest. An answer that is under way is then
 *   dropped. With no pause it is waited for, so that details which never rest still get answers.
 */

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Question<Answers[Name]>} question
 */
export function keepAnswered(name, { isWanted, subject = () => [], details = () => [], ask, pause = 0 }) {
  /** @type {unknown[] | null} */
  let askedSubject = null;
  /** @type {unknown[] | null} */
  let askedDetails = null;
  let ticket = 0;

  /** @param {Partial<Asked<Answers[Name]>>} changes */
  const keep = (changes) => update("answers", { [name]: { ...state.answers[name], ...changes } });

  /** @param {number} delay */
  async function askAfter(delay) {
    const mine = ++ticket;
    askedDetails = details();
    keep({ isWaiting: true });
    try {
      if (delay) await new Promise((wake) => setTimeout(wake, delay));
      if (mine !== ticket) return;
      const value = await ask();
      if (mine === ticket) keep({ value, error: null, isWaiting: false });
    } catch (error) {
      if (mine === ticket) keep({ error: asRefusal(error), isWaiting: false });
    }
  }

  watch(() => {
    if (!askedSubject || !areSame(askedSubject, subject())) {
      ticket++;
      askedSubject = subject();
      askedDetails = null;
      keep({ value: null, error: null, isWaiting: false });
    }
    if (!isWanted() || (askedDetails && areSame(askedDetails, details()))) return;
    if (pause || !state.answers[name].isWaiting) askAfter(askedDetails ? pause : 0);
  });

  // Both are for after a change of the page's own, which an answer that is under way may not have seen.
  return {
    askAgain: () => askAfter(0),
    /** @param {Answers[Name]} value */
    put(value) {
      ticket++;
      if (state.answers[name].isWaiting) askedDetails = null;
      keep({ value, error: null, isWaiting: false });
    },
  };
}
