/** The tables and figures of `02_joint_vs_monolingual`. */
import {
  drawTree,
  kit,
  loadParser,
  ParselabError,
  published,
  type Results,
  type RunRecord,
  samplingShares,
  summarise,
  table,
} from "../../mod.ts";
import { corporaOf, type JointTable, meanF1, type System, SYSTEMS } from "./table.ts";

const NO_RECORD = "That run has no record at this scale.";

/** The shipped joint model's trees, by language. Its encoder is downloaded, so it may not open. */
export async function trees(sentences: Record<string, string>): Promise<kit.Drawing | undefined> {
  try {
    using parser = await loadParser("multi-constituency", "constituency");
    const panels = await Array.fromAsync(Object.entries(sentences), async ([language, text]) => [{
      title: text,
      drawing: await drawTree(parser.parse(text, { language })[0]),
    }]);
    return await kit.drawPanels(panels, "No sentences were given.");
  } catch (error) {
    if (!(error instanceof ParselabError)) throw error;
    console.log(`The trees cannot be drawn, but the rest does not need them.\n${error.message}`);
  }
}

export function model(): Promise<kit.Drawing> {
  return kit.drawLayers([
    [["a batch", "holds sentences of every language"]],
    [["multilingual BERT", "shared"]],
    [["self-attention layers", "shared"]],
    [
      ["German", "a head for its labels"],
      ["Japanese", "a head for its labels"],
      ["eight more", "a head for each"],
    ],
  ]);
}

export function shares(exponent: number): Promise<kit.Table> {
  const { rows } = published("kitaev-3");
  const sizes = rows.map(({ sentences }) => Number(sentences));
  const [natural, sampled] = [1, exponent].map((a) => samplingShares(sizes, a));
  const lines = rows.map(({ tested }, l) => ({
    language: tested,
    trees: sizes[l],
    "% of all trees": 100 * natural[l],
    "% of a batch": 100 * sampled[l],
  }));
  return table(lines, `The paper's treebanks, sampled with a = ${exponent}`);
}

export function budgets(results: Results): Promise<kit.Table> | string {
  const seen = (run?: RunRecord): number | undefined =>
    run && run.steps * run.spec.training.batchSentences;
  const joint = kit.seedsOf(results, "joint").at(0);
  if (joint?.spec.task !== "constituency") return NO_RECORD;
  const parts = joint.treebanks!;
  const trees = parts.map(({ sentences }) => sentences.train);
  const lines = samplingShares(trees, joint.spec.joint!.exponent).map((share, l) => ({
    language: kit.corpusFacts(parts[l].corpus)!.language,
    row: parts[l].corpus,
    trees: trees[l],
    "no pre-training": seen(kit.seedsOf(results, `none-${parts[l].corpus}`).at(0)),
    monolingual: seen(kit.seedsOf(results, parts[l].corpus).at(0)),
    joint: Math.round(share * seen(joint)!),
  }));
  return table(
    lines,
    "The trees of each language, and how many each system sees, counting repeats",
  );
}

export function table2({ languages, average, parameters }: JointTable): Promise<kit.Table> {
  const scores = [...languages, { language: "Average", ...average }].map((line) => {
    const { language, none, monolingual, joint, change, p = 1 } = line;
    const error = change?.toFixed(1).replace(/^\d/, "+$&").concat(p < 0.05 ? "%*" : "%");
    return { language, "no pre-training": none, monolingual, joint, "change in error": error };
  });
  const millions = (n?: number): number | undefined => n && n / 1e6;
  const sizes = {
    language: "Weights (M)",
    "no pre-training": millions(parameters.none),
    monolingual: millions(parameters.monolingual),
    joint: millions(parameters.joint),
  };
  return table([...scores, sizes], "Test F1 of each system");
}

/** Test F1 in a column for each system. */
function bySystem(results: Results, columns: Record<string, System>): Record<string, unknown>[] {
  const lineOf = (language: string, corpora: string[]) => {
    const cells = Object.entries(columns).map((
      [name, one],
    ) => [name, meanF1(results, one, corpora)]);
    return { language, ...Object.fromEntries(cells) };
  };
  const all = corporaOf(results);
  return [...all.map((id) => lineOf(kit.corpusFacts(id)!.language, [id])), lineOf("Average", all)];
}

export function controls(results: Results): Promise<kit.Table> | string {
  const { withoutBert, monolingual } = SYSTEMS;
  if (!meanF1(results, withoutBert, corporaOf(results))) return NO_RECORD;
  const lines = bySystem(results, { "without BERT": withoutBert, monolingual }).map((line) => (
    { ...line, "BERT adds": Number(line.monolingual) - Number(line["without BERT"]) }
  ));
  return table(lines, "Test F1 with the same steps, sentences and settings");
}

export function equalBudgets(results: Results): Promise<kit.Table> {
  const lines = bySystem(results, {
    "monolingual, short": SYSTEMS.monolingual,
    "joint, short": SYSTEMS.shortJoint,
    "monolingual, long": SYSTEMS.longMonolingual,
    "joint, long": SYSTEMS.joint,
  });
  return table(lines, "Test F1 at equal steps, as a mean over seeds");
}

/** The shipped joint model, whose test sets are whole, beside the compact one. */
export async function besideShipped(results: Results): Promise<kit.Table> {
  const shipped = await kit.readRecord(`${kit.shippedFolder("multi-constituency")}/record.json`);
  const treesOf = ({ treebanks }: RunRecord): number => treebanks![0].sentences.train;
  const lines = kit.byTreebank(shipped).map((own) => {
    const corpus = `${own.spec.corpus}`;
    return {
      language: kit.corpusFacts(corpus)!.language,
      "its trees": treesOf(own),
      "its F1": own.test!.scores.f1,
      "compact trees": kit.seedsOf(results, "joint", corpus).map(treesOf)[0],
      "compact F1": meanF1(results, SYSTEMS.joint, [corpus]),
    };
  });
  return table(lines, "Test F1 of multi-constituency, beside the compact joint model");
}

export function weights(results: Results): Promise<kit.Table> | string {
  const [joint] = kit.seedsOf(results, "joint");
  if (!joint) return NO_RECORD;
  const { parameters, wordParameters = 0, treebanks = [] } = joint;
  const heads = kit.sum(treebanks.map((head) => head.parameters));
  const parts = Object.entries({
    "BERT and characters, shared": wordParameters,
    "self-attention layers, shared": parameters - wordParameters - heads,
    [`all ${treebanks.length} heads together`]: heads,
  });
  const lines = parts.map(([part, n]) => ({ part, "weights (M)": n / 1e6 }));
  return table(lines, "The weights of our compact joint model");
}

export function slips(): Promise<kit.Table> {
  const rows = published("kitaev-2").rows.slice(0, 10);
  const averageOf = (some: typeof rows): string =>
    kit.mean(some.map(({ none }) => Number(none))).toFixed(2);
  const lines = rows.map(({ language, monolingual, joint }) => {
    const gap = 100 * (Number(monolingual) - Number(joint));
    return {
      language,
      "over the joint error": gap / (100 - Number(joint)),
      "over the monolingual error": gap / (100 - Number(monolingual)),
    };
  });
  const nine = rows.filter(({ language }) => language !== "English");
  return table(
    lines,
    `Change in error, in percent, from the published scores. With no pre-training they average ` +
      `${averageOf(rows)}, or ${averageOf(nine)} without English.`,
  );
}

export function table6(results: Results): Promise<kit.Table> {
  const systems = { none: "no pre-training", without: "without BERT", joint: "joint" };
  const chinese = summarise(results).filter(({ corpus }) => /^(zh-sinica|ctb5)$/.test(corpus));
  const ours = chinese.map(({ row, corpus, test }) => {
    const { recall, precision, f1 } = test!.scores;
    const model = Object.entries(systems).find(([start]) => row.startsWith(start))?.[1];
    return { source: `ours, ${corpus}`, model: model ?? "monolingual", recall, precision, F1: f1 };
  });
  const theirs = published("kitaev-6").rows.map((row) => ({
    source: "published, CTB 5.1",
    ...row,
  }));
  return table([...ours, ...theirs], `Chinese test scores, ours at the ${results.scale} scale`);
}

export function trial(results: Results): Promise<kit.Table> | string {
  const run = kit.seedsOf(results, "paper-trial").at(0);
  if (!run) return NO_RECORD;
  return table(
    run.curve.map(({ step, loss, dev }) => ({ step, loss, "dev F1": dev })),
    `${(run.parameters / 1e6).toFixed(0)}M weights, ${run.treebanks!.length} languages`,
  );
}
