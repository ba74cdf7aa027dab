// Which takes there are, which of them the list shows, and which one is chosen.

import { isOpen, languages, project } from "studio/project.js";
import { keepAnswered } from "studio/questions.js";
import { get, REPORT } from "studio/server.js";
import { memo, NO_FILTERS, state, update, watch } from "studio/store.js";
import { isChanged, isFor, stemOf } from "studio/takes/draft.js";
import { matcher, plain } from "studio/text.js";

/** @import { Entry, Faults, Filters, Language, Listing, Summary, TakesState } from "studio/takes/types.js" */

export const ROW_HEIGHT = 50;

export const listingQuestion = keepAnswered("listing", {
  isWanted: () => isOpen("takes"),
  details: () => [state.app.revision, state.app.voice, state.app.text],
  ask: async () => ({ voice: state.app.voice, takes: (REPORT ?? (await get("takes", languages()))).takes }),
});

keepAnswered("faults", {
  isWanted: () => isOpen("takes") && !REPORT && !state.answers.listing.isWaiting,
  details: () => [state.app.revision, state.app.voice],
  ask: async () => ({ voice: state.app.voice, faults: (await get("faults", languages())).faults }),
});

export const languagesQuestion = keepAnswered("languages", {
  isWanted: () => isOpen("takes") && project().locales.length > 0 && state.takes.chosen?.stray === false,
  subject: () => [state.takes.chosen?.character, state.takes.chosen?.line],
  details: () => [state.app.revision],
  async ask() {
    const { character = "", line = "" } = state.takes.chosen ?? {};
    return (await get("line", { character, line })).languages;
  },
});

// The list

/** @type {(listing: Listing | null, found: Faults | null) => Entry[]} */
const withFaults = memo((listing, found) => {
  const faults = found?.voice === listing?.voice ? (found?.faults ?? []) : [];
  const byLine = Map.groupBy(faults, (fault) => `${fault.character}/${fault.line}`);
  return (listing?.takes ?? []).map((take) => {
    const own = (byLine.get(`${take.character}/${take.line}`) ?? []).filter(
      (fault) => !fault.take || fault.take === take.take,
    );
    const doubt = (take.reviewed ? -1 : take.doubt) + Math.max(0, ...own.map((fault) => fault.doubt));
    return {
      ...take,
      problems: { ...Object.fromEntries(own.map((fault) => [fault.kind, fault.message])), ...take.problems },
      rank: take.rejected || take.superseded ? -2 : doubt,
      text: plain(
        [take.subtitle, take.spoken, take.shown?.text, take.character, take.line, take.category, take.take].join("\n"),
      ),
    };
  });
});

/** In the tables' order. */
export const entries = () => withFaults(state.answers.listing.value, state.answers.faults.value);

/** @param {Summary} take */
export const isUnsaved = (take) => state.editor.drafts.some((draft) => isChanged(draft) && isFor(draft, take));

/**
 * What the list can be narrowed to, besides a problem's name.
 * @type {Record<string, (take: Summary) => boolean>}
 */
export const KINDS = {
  "Takes that exist": (take) => Boolean(take.take),
  "Not yet reviewed": (take) => Boolean(take.take) && !take.reviewed && !take.rejected && !take.superseded,
  "Unsaved edits": isUnsaved,
  Corrected: (take) => take.corrected,
  Reviewed: (take) => take.reviewed,
  Rejected: (take) => take.rejected,
  Superseded: (take) => take.superseded,
  "Any problem": (take) => Object.keys(take.problems).length > 0,
};

/** @type {(all: Entry[], filters: Filters, held: TakesState["held"], unsaved: string) => Entry[]} */
const filtered = memo((all, { search, character, category, kind }, held, _unsaved) => {
  const matches = matcher(search);
  const isOfKind = KINDS[kind] ?? ((take) => !kind || kind in take.problems);
  /** @param {Entry} take */
  const passes = (take) =>
    ["", take.character].includes(character) &&
    ["", take.category].includes(category) &&
    isOfKind(take) &&
    matches(take.text);
  /** @param {Entry} take */
  const rankOf = (take) => (take.id === held?.id ? held.rank : take.rank);
  return all.filter((take) => take.id === held?.id || passes(take)).sort((one, other) => rankOf(other) - rankOf(one));
});

/** The most doubtful first. */
export function shownEntries() {
  const unsaved = state.editor.drafts.filter(isChanged).map((draft) => draft.take.id);
  return filtered(entries(), state.takes.filters, state.takes.held, unsaved.join());
}

/** @param {Partial<Filters>} changes */
export const filterBy = (changes) =>
  update("takes", { filters: { ...state.takes.filters, ...changes }, held: null, chosenAt: 0 });

// The choice

/** The take that the editor has, and that every button acts on. */
export const current = () => state.takes.dub ?? state.takes.chosen;

/** @type {(found: Language[] | null) => Summary[]} */
const takesIn = memo((found) => found?.flatMap((language) => language.takes) ?? []);

/** The chosen line's takes, in every language. */
export const dubs = () => takesIn(state.answers.languages.value);

/** @param {Summary | null} take */
export function choose(take) {
  const { held } = state.takes;
  update("takes", { chosen: take, dub: null, held: held?.id === take?.id ? held : null });
  bringIntoSight(shownEntries().findIndex((entry) => entry.id === take?.id));
}

/** @param {number} by rows */
export function moveChoice(by) {
  const shown = shownEntries();
  choose(shown[Math.max(0, Math.min(shown.length - 1, state.takes.chosenAt + by))] ?? null);
}

/**
 * Chooses a take even if the filters hide it, or if its language has not been listed yet.
 * @param {Summary} take
 */
export function goTo(take) {
  if (!shownEntries().some((entry) => entry.id === take.id)) filterBy(NO_FILTERS);
  choose(take);
}

/**
 * Gives the editor a take of the chosen line, in any language.
 * @param {Summary} take
 */
export function openDub(take) {
  if (take.locale === state.app.voice) goTo(take);
  else update("takes", { dub: take });
}

/** Keeps the chosen take where it is in the list, whatever becomes of it, so that ↓ goes on from there. */
export function hold() {
  const entry = shownEntries()[state.takes.chosenAt];
  if (entry && !state.takes.held) update("takes", { held: { id: entry.id, rank: entry.rank } });
}

/** @param {number} index */
function bringIntoSight(index) {
  if (index < 0) return;
  const { scrollTop, listHeight } = state.takes;
  const top = index * ROW_HEIGHT;
  update("takes", { chosenAt: index, scrollTop: Math.min(top, Math.max(scrollTop, top + ROW_HEIGHT - listHeight)) });
}

/**
 * What has become of a take: itself, itself in another format, its line's next take, or itself under another name.
 * @template {Summary} T
 * @param {Summary} take
 * @param {T[]} takes
 */
function successor(take, takes) {
  return (
    takes.find((other) => other.id === take.id) ??
    takes.find((other) => take.take && stemOf(other) === stemOf(take)) ??
    takes.find((other) => other.character === take.character && other.line === take.line) ??
    takes.find((other) => take.performance && other.performance === take.performance)
  );
}

// The choice is always a row that the list shows, as it now is.
watch(() => {
  const { chosen, chosenAt, scrollTop, listHeight } = state.takes;
  const shown = shownEntries();
  if (state.answers.listing.value?.voice !== state.app.voice || shown[chosenAt] === (chosen ?? undefined)) return;
  const next = (chosen && successor(chosen, shown)) ?? shown[Math.min(chosenAt, shown.length - 1)] ?? null;
  if (next?.id !== chosen?.id || !next) return choose(next);
  const wasInSight = (chosenAt + 1) * ROW_HEIGHT > scrollTop && chosenAt * ROW_HEIGHT <= scrollTop + listHeight;
  update("takes", { chosen: next, chosenAt: shown.indexOf(next) });
  if (wasInSight && state.takes.chosenAt !== chosenAt) bringIntoSight(state.takes.chosenAt);
});

watch(() => {
  const { dub } = state.takes;
  if (dub)
    update("takes", {
      dub:
        successor(
          dub,
          dubs().filter((take) => take.locale === dub.locale),
        ) ?? null,
    });
});
