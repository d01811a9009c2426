/** The page of all claims, and the picture of a claim, which the front page also uses. */
import { escapeMarkup } from "../display/escape.ts";
import { anchor, type Link, type Page } from "./page.ts";

/** A line of one of the CSV files in `results/tables`. A figure that it lacks is empty. */
export type Line = Readonly<Record<string, string>>;

export const VERDICTS = "results/tables/verdicts.csv";
export const CLAIMS = "claims.html";

const at = (text: string, href: string): Link => ({ text, href });

/** Where each study is told. */
const STUDIES: Record<string, Link> = {
  pretraining_comparison: at("Kinds of pre-training", "01_pretraining_comparison.html"),
  bert_large: at("A larger BERT", "01_pretraining_comparison.html#bert-large"),
  joint_vs_monolingual: at("One parser for ten languages", "02_joint_vs_monolingual.html"),
  equal_budgets: at(
    "Ten languages at equal budgets",
    "02_joint_vs_monolingual.html#is-it-the-budget",
  ),
  pair_matrix: at("Pairs of languages", "03_pair_matrix.html"),
  pair_replication: at("Pairs of languages, trained again", "03_pair_matrix.html#a-second-round"),
  dependency_ablations: at("Word ordering", "04_dependency_ablations.html"),
  ordering_seeds: at(
    "Word ordering’s two small effects",
    "04_dependency_ablations.html#a-closer-look-at-the-two-small-effects",
  ),
  word_connections: at("Attention and arcs", "05_word_connections.html"),
  planted_attention: at(
    "Arcs planted in attention",
    "05_word_connections.html#why-does-it-miss-them",
  ),
  across_papers: at("Each paper’s idea in the other’s parser", "06_across_papers.html"),
  graph_parsers: at("Two graph parsers", "runs.html#two-graph-parsers"),
  paper_scale: at("The papers’ own sizes and schedules", "paper-scale.html"),
  baselines: at("Decoders", "runs.html#baselines"),
};

const SIGNED = new Intl.NumberFormat("en", {
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
  signDisplay: "exceptZero",
});

export const signed = (figure: string): string => SIGNED.format(Number(figure)).replace("-", "−");

/** A verdict has one colour, by its class, as it has in the notebooks' plots. */
const classOf = (verdict: string): string =>
  ["holds", "fails"].includes(verdict) ? verdict : "untold";

export const verdictHtml = (verdict: string): string =>
  `<b class="${classOf(verdict)}">${escapeMarkup(verdict)}</b>`;

/** Draws any of `lines`, on an axis that holds zero and all their figures. */
export function drawingOn(lines: readonly Line[]): (line: Line) => string {
  const all = lines.flatMap(({ low, high, published }) => [low, high, published]).map(Number);
  const least = Math.min(0, ...all);
  const span = Math.max(0, ...all) - least || 1;
  const x = (figure: string): string => `${(3 + 94 * (Number(figure) - least) / span).toFixed(1)}%`;
  const diamond = '<path d="M-5 0 0-6 5 0 0 6z" fill="none" stroke="var(--ink)"/>';
  return ({ ours, low, high, published, verdict }) => {
    const marks = [
      `<line x1="${x("0")}" x2="${x("0")}" y1="-10%" y2="110%" stroke="var(--faint)"/>`,
      ours && `<line x1="${x(low)}" x2="${x(high)}" y1="50%" y2="50%" class="interval"/>`,
      ours && `<circle cx="${x(ours)}" cy="50%" r="3.5" fill="currentColor"/>`,
      published && `<svg x="${x(published)}" y="50%">${diamond}</svg>`,
    ];
    return `<svg class="${classOf(verdict)}" aria-hidden="true">${marks.join("")}</svg>`;
  };
}

const effect = (ours: string, low: string, high: string): string =>
  `${signed(ours)} (${signed(low)} to ${signed(high)})`;

/** What was measured, and on what budget. */
function method({ score, corpus, seeds, steps, note }: Line): string {
  const facts = [`${score} on ${corpus}`, seeds && `seeds: ${seeds}`, steps && `steps: ${steps}`];
  return escapeMarkup([...facts, note].filter(Boolean).join("; "));
}

function claimItem(line: Line, firstRounds: readonly Line[], drawing: string): string {
  const { id, claim, paper, source, published, ours, low, high, verdict, detectable } = line;
  const whose = { paper: `A claim of ${paper}`, ours: `Our own claim, beside ${paper}` }[source] ??
    `Our claim, after ${paper}`;
  const notes = [
    `${escapeMarkup(whose)}${published && ` (published: ${signed(published)})`}: ${method(line)}.`,
    verdict === "cannot be told" && `These runs could tell an effect of ${signed(detectable)}.`,
    line.longer_ours &&
    `Trained longer, for ${line.longer_steps} steps, it ${line.longer}: ` +
      `${effect(line.longer_ours, line.longer_low, line.longer_high)}.`,
    ...firstRounds.map((first) =>
      `<span id="${first.id}">First round: ${effect(first.ours, first.low, first.high)}, ` +
      `${first.verdict}; ${method(first)}.</span>`
    ),
  ];
  return `<li id="${id}"><span>${escapeMarkup(claim)}</span>${drawing}
<span>${verdictHtml(verdict)}<br>${ours && effect(ours, low, high)}</span>
<small>${notes.filter(Boolean).join("<br>")}</small></li>`;
}

const KEY =
  `<p>Each claim says that one system scores above another. A dot is the difference that we
measured, in points of its <a href="glossary.html#scores">score</a>, and its line is the 95%
interval, over sentences and seeds. A diamond is the published difference, and the upright line is
zero. Claims share an axis only within a section and a score.</p>
<ul>
<li>A claim ${verdictHtml("holds")} if its interval is above zero.
<li>It ${verdictHtml("fails")} if the interval is below zero, or is below the published effect and
not above zero. So a small gain fails where we can rule out the paper’s larger one.
<li>Otherwise it ${verdictHtml("cannot be told")}.
</ul>
<p>A verdict is about our budget, on open data. Seeds and steps are given for the system that should
win, and then for the other. Where a later run was made to settle a claim, its verdict counts, and the
earlier one stands under it as the first round.
<a href="runs.html#verdicts">The manual has the rules in full.</a></p>`;

function studySection(study: string, claims: readonly Line[], all: readonly Line[]): string {
  const items = claims.map((line) => {
    const drawing = drawingOn(claims.filter(({ score }) => score === line.score))(line);
    return claimItem(line, all.filter((first) => first.first_round_of === line.id), drawing);
  });
  const told = STUDIES[study] ?? at(study.replaceAll("_", " "), "runs.html");
  return `<h3>${anchor(told)}</h3>\n<ul class="claims">${items.join("\n")}</ul>`;
}

/** @param download the address of the lines' file */
export function claimsPage(lines: readonly Line[], download: string): Page {
  const standing = lines.filter((line) => !line.first_round_of);
  const papers = Array.from(Map.groupBy(standing, ({ paper }) => paper), ([text, claims]) => {
    const studies = Map.groupBy(claims, ({ study }) => study);
    const sections = Array.from(studies, ([study, own]) => studySection(study, own, lines));
    const id = text.split(" ")[0].toLowerCase();
    return { level: 2, text, id, html: `<h2 id="${id}">${text}</h2>\n${sections.join("\n")}` };
  });
  const body = [
    "<h1>Every claim, and its verdict</h1>",
    KEY,
    ...papers.map(({ html }) => html),
    `<p><a href="${download}" download>Download these verdicts as CSV, unrounded</a></p>`,
  ];
  return { title: "Every claim, and its verdict", body: body.join("\n"), headings: papers };
}
