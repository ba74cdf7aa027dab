// The Takes view: the list beside the current take.

import { html } from "studio/dom.js";
import { state } from "studio/store.js";
import { dropResults } from "studio/takes/drops.js";
import { filters, list, listFoot } from "studio/takes/list.js";
import { current } from "studio/takes/listing.js";
import { pane } from "studio/takes/pane.js";
import { audio } from "studio/takes/playback.js";
import { portrait } from "studio/takes/portrait.js";
import { onKey } from "studio/takes/shortcuts.js";
import { failure, noteLine } from "studio/widgets.js";

function draw() {
  const take = current();
  const { listing, project } = state.answers;
  return html(
    "main",
    { id: "view-takes" },
    html(
      "section",
      { class: "browser", "aria-label": "All takes" },
      take && state.editor.isFaceLarge && portrait(take.character),
      filters(),
      list(),
      dropResults(),
      noteLine("list-note", (!project.error && failure(listing.error)) || state.takes.note),
      listFoot(),
    ),
    take
      ? pane(take)
      : listing.value &&
          html(
            "p",
            { class: "muted" },
            listing.value.takes.length ? "No row fits the search and the filters." : "The project has no lines yet.",
          ),
  );
}

export const takesView = { draw, onKey, audio };
