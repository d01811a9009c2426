/** The front page: each paper's questions, with our answers. Every figure is read from a table. */
import { CLAIMS, drawingOn, type Line, signed, verdictHtml } from "./claims.ts";
import { anchor, type Page } from "./page.ts";

interface Question {
  readonly asked: string;
  readonly page: string;
  /** `{id}` stands for the size of that claim's effect. */
  readonly answer: string;
  /** The claims in its picture: each one's label, and the verdict on which the answer rests. */
  readonly claims: readonly (readonly [id: string, label: string, verdict: string])[];
}

interface Paper {
  readonly name: string;
  readonly address: string;
  readonly about: string;
  readonly questions: readonly Question[];
  /** Each of its tables, what that shows, and where ours is. */
  readonly tables: readonly (readonly [name: string, shows: string, href: string])[];
}

const PRETRAINING = "01_pretraining_comparison.html";
const JOINT = "02_joint_vs_monolingual.html";
const PAIRS = "03_pair_matrix.html";
const ORDERING = "04_dependency_ablations.html";
const CONNECTIONS = "05_word_connections.html";

export const PAPERS: readonly Paper[] = [{
  name: "Kitaev, Cao &amp; Klein (2019)",
  address: "https://aclanthology.org/P19-1340/",
  about: `Their parser finds phrases, and learns from a treebank: sentences whose trees people drew.
Its score, <a href="glossary.html#scores">F1</a>, balances phrases missed against phrases invented.`,
  questions: [{
    asked: "What does pre-training on plain text buy?",
    page: PRETRAINING,
    answer: "On our small treebank the pre-trained network BERT adds {bert} points, far more " +
      "than in the paper, and more than the older ELMo and fastText do.",
    claims: [
      ["bert", "BERT beats no pre-training", "holds"],
      ["bert-elmo", "BERT beats ELMo", "holds"],
      ["elmo-fasttext", "ELMo beats fastText", "holds"],
    ],
  }, {
    asked: "Can one parser serve ten languages?",
    page: JOINT,
    answer: "Yes: unlike theirs, ours even beats ten separate parsers, by {monolingual} points " +
      "at equal updates.",
    claims: [
      ["joint", "It beats no pre-training", "holds"],
      ["monolingual", "Separate parsers beat it", "fails"],
    ],
  }, {
    asked: "Which language helps which?",
    page: PAIRS,
    answer: "A second language adds {second-language} points on average, and those with the " +
      "largest treebanks help most.",
    claims: [
      ["second-language", "A second language helps", "holds"],
      ["large-help", "Large treebanks help more", "holds"],
      ["family", "Related languages help more", "cannot be told"],
    ],
  }],
  tables: [
    ["Table 1", "Kinds of pre-training", `${PRETRAINING}#the-scores`],
    ["Table 2", "Joint and separate parsers", `${JOINT}#the-scores`],
    ["Table 3", "Pairs of languages", `${PAIRS}#the-matrices`],
    ["Table 4", "Earlier parsers (published only)", `${JOINT}#the-published-tables`],
    ["Table 5", "English test scores", `${PRETRAINING}#an-ensemble`],
    ["Table 6", "Chinese test scores", `${JOINT}#the-published-tables`],
  ],
}, {
  name: "Wang, Chang &amp; Mansur (2018)",
  address: "https://aclanthology.org/D18-1311/",
  about: `Their parser finds each word’s head, the word that it depends on. Its score,
<a href="glossary.html#scores">LAS</a>, is the percentage of words with the right head and relation.`,
  questions: [{
    asked: "Does learning to order shuffled words help a parser?",
    page: ORDERING,
    answer: "Yes, by {ordering} points where trees are few, but beside a language model it adds " +
      "less than published.",
    claims: [
      ["ordering", "It helps, with few trees", "holds"],
      ["ordering-full", "It helps, with many", "cannot be told"],
      ["ordering-beside-lm", "It adds to a language model", "fails"],
    ],
  }, {
    asked: "Does the ordering model’s attention find dependencies?",
    page: CONNECTIONS,
    answer: "No: it finds them {arcs-chance} points less often than a random guess does.",
    claims: [
      ["arcs-chance", "Attention beats chance", "fails"],
      ["overlap-40", "Over 40% in short sentences", "fails"],
    ],
  }, {
    asked: "Does word ordering help the other paper’s parser?",
    page: "06_across_papers.html",
    answer: "Yes, by {ordering-spans} points, though we detect no gain for a dependency parser " +
      "that has BERT.",
    claims: [
      ["ordering-spans", "It helps with phrases (F1)", "holds"],
      ["ordering-beside-bert", "It adds to BERT (LAS)", "cannot be told"],
    ],
  }],
  tables: [
    ["Table 1", "Parsers with word ordering", `${ORDERING}#the-scores`],
    ["Table 2", "With and without attention", `${ORDERING}#the-scores`],
    ["Figure 3", "Attention in one sentence", `${CONNECTIONS}#one-sentence`],
  ],
}];

const OPENING = `<h1>parselab</h1>
<p>A parser finds the structure of a sentence. parselab is a library of parsers, and notebooks that
test two papers about them, on open data and with less training. Start with
<a href="00_tour.html">the tour</a>, or <a href="playground.html">parse a sentence</a>.</p>
<p class="key">A dot is the difference that we measured, with its 95% interval; a diamond is the
published one. A claim ${
  verdictHtml("holds")
} if its interval is above zero, the upright line. If not, it
${verdictHtml("fails")} if the interval is below zero or below the published effect, and otherwise
${verdictHtml("cannot be told")}. <a href="${CLAIMS}">See every claim.</a></p>`;

function lineOf(verdicts: readonly Line[], id: string): Line {
  const line = verdicts.find((one) => one.id === id);
  if (line) return line;
  throw new Error(`the front page needs the claim "${id}"`);
}

/** @param rows each has a label, a drawing and a figure */
function answered(asked: string, page: string, answer: string, rows: string[][]): string {
  const items = rows.map(([label, drawing, figure]) =>
    `<li><span>${label}</span>${drawing}<span>${figure}</span></li>`
  );
  return `<section><h3>${anchor({ text: asked, href: page })}</h3>\n<p>${answer}</p>
<figure><ul class="claims">${items.join("\n")}</ul></figure></section>`;
}

function questionHtml(
  { asked, page, answer, claims }: Question,
  verdicts: readonly Line[],
): string {
  const lines = claims.map(([id]) => lineOf(verdicts, id));
  const drawing = drawingOn(lines);
  const rows = lines.map((line, k) => [
    claims[k][1],
    drawing(line),
    `<a href="${CLAIMS}#${line.id}">${signed(line.ours)}</a> ${verdictHtml(line.verdict)}`,
  ]);
  const size = (_: string, id: string): string => signed(lineOf(verdicts, id).ours).slice(1);
  return answered(asked, page, answer.replace(/\{([\w-]+)\}/g, size), rows);
}

const SHIPPED = [
  { parser: "en-constituency", corpus: "en-masc-penn", score: "F1", on: "MASC" },
  { parser: "en-dependency", corpus: "ud-en-ewt", score: "LAS", on: "the English Web Treebank" },
];

/** The table has a line for a parser only while its weights are those that were scored. */
function shippedHtml(english: readonly Line[]): string {
  const scored = SHIPPED.flatMap(({ parser, corpus, score, on }) =>
    ["-tiny", "", "-large"].flatMap((size) => {
      const line = english.find(({ row }) => row === `${parser}${size}:${corpus}`);
      if (!line) return [];
      const figure = Number(line[`test_${score.toLowerCase()}`]).toFixed(2);
      return { name: parser + size, isDefault: !size, figure, score, on };
    })
  );
  const bar = (share: string, colour: string): string =>
    `<rect width="${share}%" y="25%" height="50%" fill="var(${colour})"/>`;
  const rows = scored.map(({ name, figure, score }) => [
    `<code>${name}</code>`,
    `<svg aria-hidden="true">${bar("100", "--rule")}${bar(figure, "--faint")}</svg>`,
    `${figure} ${score}`,
  ]);
  const defaults = scored.filter(({ isDefault }) => isDefault)
    .map(({ figure, score, on }) => `${figure} ${score} on ${on}`);
  const answer = `Out of 100, on English test sets, the default ones score ${
    defaults.join(" and ") || "nothing yet"
  }. Two more parse many languages.`;
  return answered("How good are they?", "08_beyond_the_papers.html", answer, rows);
}

function tableRows({ name, tables }: Paper): string[] {
  const [author] = name.split(",");
  return tables.map(([table, text, href]) =>
    `<tr><td>${author}, ${table}</td><td>${anchor({ text, href })}</td></tr>`
  );
}

/** @param english the lines of the shipped parsers' table */
export function frontPage(verdicts: readonly Line[], english: readonly Line[]): Page {
  const body = [
    OPENING,
    ...PAPERS.flatMap(({ name, address, about, questions }) => [
      `<h2>${name}</h2>\n<p>${about} <a href="${address}">Read the paper.</a></p>`,
      ...questions.map((question) => questionHtml(question, verdicts)),
    ]),
    "<h2>The parsers that come with parselab</h2>",
    shippedHtml(english),
    '<h2 id="tables">The papers’ tables</h2>',
    "<table><thead><tr><th>Theirs</th><th>Ours</th></tr></thead>",
    `<tbody>${PAPERS.flatMap(tableRows).join("\n")}</tbody></table>`,
  ];
  return { title: "parselab", body: body.join("\n"), headings: [] };
}
