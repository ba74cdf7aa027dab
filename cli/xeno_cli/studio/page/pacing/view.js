// The Pacing view: the rules, triggers and channels, beside what they lead to.

import { classes, html } from "studio/dom.js";
import { handleKey } from "studio/keys.js";
import { charts, span, tiles } from "studio/pacing/figures.js";
import { findingsCard } from "studio/pacing/findings.js";
import { currentPace, source } from "studio/pacing/measuring.js";
import { proposalCard } from "studio/pacing/proposal.js";
import { save } from "studio/pacing/editing.js";
import { tablesPanel } from "studio/pacing/table.js";
import { wishesCard } from "studio/pacing/wishes.js";
import { project } from "studio/project.js";
import { state, update } from "studio/store.js";
import { checkbox, failure, noteLine, numberField, skippedLines, sourceChoice } from "studio/widgets.js";

function draw() {
  const { sheets } = state.pacing;
  const { error, isWaiting } = state.answers.pace;
  const pace = currentPace();
  const figures = { class: classes((isWaiting || error) && "stale"), inert: isWaiting || Boolean(error) };
  return html(
    "main",
    { id: "view-pacing", "aria-busy": isWaiting || !sheets },
    html(
      "section",
      { id: "pace", "aria-label": "The figures" },
      toolbar(),
      html("dl", { id: "pace-figures", class: figures.class }, pace && tiles(pace.reports)),
      noteLine("pace-note", pace || state.answers.project.error ? null : failure(error)),
      skippedLines("pace-skipped", pace?.skipped ?? error?.skipped),
    ),
    sheets && tablesPanel(sheets),
    sheets &&
      html(
        "aside",
        { "aria-label": "Findings, tuning and charts" },
        proposalCard(),
        html("div", { id: "pace-findings", ...figures }, pace && findingsCard(pace)),
        wishesCard(),
        html("div", { id: "pace-charts", class: figures.class }, pace && charts(pace.reports)),
      ),
  );
}

function toolbar() {
  const { runs, isPlaythrough } = state.pacing;
  const pace = currentPace();
  return html(
    "div",
    { class: "toolbar" },
    sourceChoice("pace-source", source(), project().sources, (name) => update("pacing", { source: name })),
    html(
      "label",
      {},
      "Runs",
      numberField(runs, (text) => update("pacing", { runs: text }), { id: "pace-runs", min: 1, max: 200 }),
    ),
    checkbox("pace-playthrough", "One playthrough", isPlaythrough, (isOn) => update("pacing", { isPlaythrough: isOn })),
    html(
      "p",
      { id: "pace-span", class: "muted" },
      pace ? span(pace.reports) : state.answers.pace.isWaiting && "Measuring…",
    ),
  );
}

export const pacingView = { draw, onKey: (/** @type {KeyboardEvent} */ event) => handleKey(event, { "Ctrl+s": save }) };
