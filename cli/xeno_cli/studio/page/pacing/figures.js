// Draws the figures. Where there are two reports, the first is without the edits.

import { html } from "studio/dom.js";
import { counted, phrase, spaced } from "studio/text.js";
import { tile } from "studio/widgets.js";

/** @import { Content, Shape } from "studio/dom.js" */
/** @import { Counts, Figures } from "studio/pacing/types.js" */
/** @typedef {{ share: number, colour: string, tip: string }} Piece */

/** What may become of a request: its name in the key, the reasons that it covers, and its colour. */
const OUTCOMES = [
  { name: "said", reasons: /^said$/, colour: "var(--accent)" },
  { name: "cut", reasons: /^cut$/, colour: "var(--warn)" },
  { name: "chance", reasons: /^chance$/, colour: "var(--faint)" },
  { name: "priority or gap", reasons: /priority|gap|expired/, colour: "var(--purple)" },
  { name: "cooldown", reasons: /cooldown/, colour: "var(--good)" },
  { name: "condition, spent", reasons: /condition|spent/, colour: "var(--muted)" },
  { name: "other", reasons: /./, colour: "var(--bad)" },
];
const MOST_REPEATS = 8;

/** @type {(title: string, ...content: Content[]) => Shape} */
export const card = (title, ...content) => html("div", { class: "card" }, html("h3", {}, title), content);

/** @param {number | null} share */
const percent = (share) => (share === null ? "–" : `${Math.round(100 * share)}%`);

/** @param {Figures[]} reports */
const latest = (reports) => reports[reports.length - 1];

/** @type {(reports: Figures[], pick: (report: Figures) => string) => Content} */
function compared(reports, pick) {
  const [was, now] = [pick(reports[0]), pick(latest(reports))];
  return was === now ? now : [html("span", { class: "was" }, `${was} → `), now];
}

/** @param {Figures[]} reports */
export function span(reports) {
  const { seconds, battle_seconds: inBattle } = latest(reports);
  const length =
    counted(Math.round(seconds / 60), "minute") + (inBattle ? `, ${Math.round(inBattle / 60)} in battle` : "");
  return reports.length > 1 ? `${length} · thin bars are before your edits` : length;
}

/**
 * A game with no battles or no arts has no figures about them.
 * @param {Figures[]} reports
 */
export function tiles(reports) {
  /** @type {(title: string, pick: (report: Figures) => number | null) => Shape} */
  const share = (title, pick) =>
    tile(
      title,
      compared(reports, (report) => percent(pick(report))),
    );
  const channels = new Set(reports.flatMap((report) => Object.keys(report.other_channels)));
  return [
    reports.some((report) => report.battle_seconds)
      ? [
          share("Talking in battle", ({ talking }) => talking.battle),
          share("In the field", ({ talking }) => talking.field),
        ]
      : share("Talking", ({ talking }) => talking.all),
    tile(
      "Lines a minute",
      compared(reports, (report) => report.lines_per_minute.toFixed(1)),
    ),
    reports.some((report) => report.art_calls.asked) && [
      share("Art calls heard", (report) => report.art_calls.heard),
      share("Art calls late", (report) => report.art_calls.late),
    ],
    [...channels].map((name) => share(`Channel ${name}`, (report) => report.other_channels[name] ?? 0)),
  ];
}

/** @param {Figures[]} reports */
export const charts = (reports) => [
  speakers(reports),
  requests(reports),
  repeats(latest(reports)),
  unheard(latest(reports)),
];

/** @type {(reports: Figures[], names: string[], piecesOf: (report: Figures, name: string) => Piece[], figure: (name: string) => Content) => Shape} */
function bars(reports, names, piecesOf, figure) {
  /** @param {Piece} piece */
  const drawn = ({ share, colour, tip }) =>
    html("i", { style: { width: `${100 * share}%`, background: colour }, "data-tip": tip });
  return html(
    "div",
    { class: "bars" },
    names.map((name) => [
      html("span", {}, name),
      html(
        "div",
        {},
        reports.map((report) =>
          html("div", { class: report === latest(reports) ? "bar" : "bar before" }, piecesOf(report, name).map(drawn)),
        ),
      ),
      html("span", {}, figure(name)),
    ]),
  );
}

/** @param {Figures[]} reports */
function speakers(reports) {
  /** @type {(report: Figures, name: string) => number} */
  const rateOf = (report, name) => report.characters[name]?.per_minute ?? 0;
  const names = Object.keys(latest(reports).characters);
  const busiest = Math.max(0.01, ...reports.flatMap((report) => names.map((name) => rateOf(report, name))));
  /** @type {(report: Figures, name: string) => Piece[]} */
  function piecesOf(report, name) {
    const rates = Object.entries(report.characters[name]?.categories ?? {}).map(
      ([category, rate]) => `${category} ${rate.toFixed(2)}`,
    );
    return [{ share: rateOf(report, name) / busiest, colour: "var(--accent)", tip: rates.join("\n") }];
  }
  return card(
    "Lines a minute",
    bars(reports, names, piecesOf, (name) => compared(reports, (report) => rateOf(report, name).toFixed(2))),
  );
}

/** @param {Figures[]} reports */
function requests(reports) {
  /** @type {(report: Figures, name: string) => Counts} */
  const countsOf = (report, name) => report.categories[name] ?? { asked: 0, said: 0, cut: 0, dropped: {} };
  /** @type {(report: Figures, name: string) => Piece[]} */
  function piecesOf(report, name) {
    const { asked, said, cut, dropped } = countsOf(report, name);
    return Object.entries({ said: said - cut, cut, ...dropped }).map(([reason, count]) => ({
      share: asked && count / asked,
      colour: OUTCOMES.find(({ reasons }) => reasons.test(reason))?.colour ?? "",
      tip: `${name}: ${count} ${spaced(reason)}`,
    }));
  }
  const names = [...new Set(reports.flatMap((report) => Object.keys(report.categories)))];
  names.sort((one, other) => countsOf(reports[0], other).said - countsOf(reports[0], one).said);
  const key = OUTCOMES.map(({ name, colour }) => html("span", {}, html("i", { style: { background: colour } }), name));
  return card(
    "What became of each request",
    html("p", { class: "legend" }, key),
    bars(reports, names, piecesOf, (name) => [
      compared(reports, (report) => String(countsOf(report, name).said)),
      ` of ${countsOf(latest(reports), name).asked}`,
    ]),
  );
}

/** @param {Figures} report */
function repeats(report) {
  const rows = report.repeats
    .slice(0, MOST_REPEATS)
    .map(({ character, subtitle, line, soonest, every }) => [
      html("span", {}, character),
      html("span", {}, phrase(subtitle || line, report.text)),
      html("span", {}, soonest === null ? `every ${Math.round(every)} s` : `after ${Math.round(soonest)} s`),
    ]);
  return rows.length > 0 && card("Heard again soonest", html("div", { class: "bars" }, rows));
}

/** @param {Figures} report */
function unheard({ never_reached: unreached, never_played: unplayed }) {
  return [
    unreached.length > 0 &&
      html(
        "details",
        { class: "card", id: "pace-unreached" },
        html("summary", {}, `Conditional lines never reached: ${unreached.length}`),
        unreached.map(({ character, line, condition, why }) =>
          html(
            "p",
            {},
            html("b", {}, `${character}: ${line}`),
            ` if ${condition} `,
            html("span", { class: "muted" }, `(${why})`),
          ),
        ),
      ),
    html(
      "details",
      { class: "card" },
      html("summary", {}, `${counted(unplayed.length, "line")} never played`),
      [...Map.groupBy(unplayed, (line) => line.character)].map(([who, lines]) =>
        html("p", { class: "muted" }, html("b", {}, `${who}: `), lines.map(({ line }) => line).join(", ")),
      ),
    ),
  ];
}
