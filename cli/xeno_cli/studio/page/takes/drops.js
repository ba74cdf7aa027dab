// Recordings that are dropped on a line. Each file gets a result of its own, and can be taken back.

import { html } from "studio/dom.js";
import { newId } from "studio/numbers.js";
import { project } from "studio/project.js";
import { asRefusal, bytesOf, post, REPORT, Refusal } from "studio/server.js";
import { state, update } from "studio/store.js";
import { isChanged, isFor, stepOf } from "studio/takes/draft.js";
import { forget, openDraft } from "studio/takes/drafts.js";
import { current, dubs, entries, goTo, languagesQuestion, listingQuestion, openDub } from "studio/takes/listing.js";
import { isModel, openModel } from "studio/takes/model.js";
import { phrase } from "studio/text.js";
import { button } from "studio/widgets.js";

/** @import { Attributes } from "studio/dom.js" */
/** @import { Drop, Summary } from "studio/takes/types.js" */

let queue = Promise.resolve();

/** @type {(key: string, changes: Partial<Drop>) => void} */
const report = (key, changes) =>
  update("takes", { drops: state.takes.drops.map((drop) => (drop.key === key ? { ...drop, ...changes } : drop)) });

/**
 * @param {Summary} on a take of the line
 * @param {string} locale where the recordings go, which is not the take's own while the list of a new Voice is awaited
 * @param {File[]} files
 * @param {Set<File>} folders those of them that are
 */
export function addFiles(on, locale, files, folders = new Set()) {
  const model = files.findLast(isModel);
  if (model) openModel(model);
  for (const file of files.filter((each) => !isModel(each))) {
    const key = newId();
    update("takes", {
      drops: [...state.takes.drops, { key, name: file.name, stage: "waiting", on, added: null, error: "" }],
    });
    queue = queue.then(async () => {
      try {
        if (folders.has(file)) throw new Refusal(`${file.name} is a folder. Drop the recordings that are in it.`);
        if (on.stray) throw new Refusal(`${file.name} was dropped on a take that has no row.`);
        report(key, { stage: "baking" });
        const [line, work] = [current()?.line, workInHand()];
        const place = { locale, character: on.character, line: on.line, on: on.take ?? "", name: file.name };
        const added = await post("recording", await bytesOf(file, project().max_upload), place);
        await listAgain();
        report(key, { stage: "added", added });
        // Someone who has gone on to other work meanwhile is left at it, or their next key would land on this take.
        const isTyping = document.activeElement?.id === "edit-words";
        if (current()?.line === line && workInHand() === work && !isTyping) show(added.take);
      } catch (error) {
        const { message } = asRefusal(error);
        report(key, { stage: "refused", error: message.includes(file.name) ? message : `${file.name}: ${message}` });
      }
    });
  }
}

function workInHand() {
  const draft = openDraft();
  return draft && isChanged(draft) ? stepOf(draft) : null;
}

const listAgain = () =>
  Promise.all([listingQuestion.askAgain(), state.answers.languages.value && languagesQuestion.askAgain()]);

/** @param {string | null} name */
function show(name) {
  const [listed, dub] = [entries(), dubs()].map((takes) => takes.find((take) => name && take.take === name));
  if (listed) goTo(listed);
  else if (dub) openDub(dub);
}

/** @param {Drop} drop */
function takeBack({ key, added, on }) {
  if (!added) return;
  const drafts = state.editor.drafts.filter((draft) => isFor(draft, added));
  if (drafts.some(isChanged) && !confirm(`${added.take} has unsaved edits. Take it back, and discard them?`)) return;
  report(key, { stage: "waiting" });
  queue = queue.then(async () => {
    try {
      await post("take_back", added.ticket);
      drafts.forEach(forget);
      if (current()?.take === added.take) show(on.take);
      await listAgain();
      report(key, { stage: "taken back", error: "" });
    } catch (error) {
      report(key, { stage: "added", error: asRefusal(error).message });
    }
  });
}

/**
 * The handlers of an element that files can be dropped on.
 * @param {Summary} take
 * @param {() => string} localeOf
 * @returns {Attributes<HTMLElement>}
 */
export function dropTarget(take, localeOf) {
  if (REPORT) return {};
  return {
    ondragover(event) {
      event.preventDefault();
      event.stopPropagation(); // a language's row is inside the pane
      event.currentTarget.dataset.target = "";
    },
    ondragleave: (event) => delete event.currentTarget.dataset.target,
    ondrop(event) {
      event.preventDefault();
      event.stopPropagation();
      delete event.currentTarget.dataset.target;
      const [files, folders] = [/** @type {File[]} */ ([]), new Set()];
      for (const item of event.dataTransfer?.items ?? []) {
        const file = item.getAsFile();
        if (file) files.push(file);
        if (item.webkitGetAsEntry()?.isDirectory) folders.add(file);
      }
      addFiles(take, localeOf(), files, folders);
    },
  };
}

export function dropResults() {
  const { drops } = state.takes;
  const close = () =>
    update("takes", { drops: drops.filter(({ stage }) => stage === "waiting" || stage === "baking") });
  return (
    drops.length > 0 &&
    html(
      "div",
      { id: "drops", class: "card" },
      html(
        "ul",
        { id: "drop-results", "aria-label": "Dropped files", "aria-live": "polite", scrollTop: drops.length * 100 },
        drops.map(result),
      ),
      button("✕", close, { class: "quiet", "aria-label": "Close the list of dropped files" }),
    )
  );
}

/** @param {Drop} drop */
function result(drop) {
  const { key, name, stage, added, error } = drop;
  if (stage === "refused") return html("li", { key, class: "error" }, error);
  if (stage !== "added")
    return html(
      "li",
      { key, class: "muted" },
      phrase(name),
      stage === "taken back" ? " was taken back." : `: ${stage}…`,
    );
  return html(
    "li",
    { key, class: "added" },
    html("span", {}, phrase(name), " → ", phrase(added?.take ?? ""), error && html("p", { class: "error" }, error)),
    button("Undo", () => takeBack(drop), { "aria-label": `Take back ${name}` }),
  );
}
