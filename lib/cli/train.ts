/** The commands that train: `train`, `distil` and `pretrain`. */
import { pretrain, train } from "../api.ts";
import { catalogue, type Task } from "../corpora/catalogue.ts";
import { readCard } from "../network/folder.ts";
import { modelFolder } from "../parsing/locate.ts";
import { byTreebank } from "../runs/joint.ts";
import type { RunRecord } from "../runs/record.ts";
import type { Trained } from "../runs/store.ts";
import type { Distillation } from "../runs/teacher.ts";
import type { PretrainOptions, TrainOptions } from "../runs/train.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { print, scoreLine } from "./output.ts";

export type Flags =
  & Omit<TrainOptions, "corpus" | "set">
  & Partial<Record<"corpus" | "conventions" | "params" | "punct" | "decoder", string>>
  & Partial<Record<"train" | "dev" | "test" | "set", string[]>>
  & { json?: boolean };

/** `path=value`, where the value is a number, JSON, or else a string. */
export function setting(text: string): [string, unknown] {
  const [path, value] = text.split(/=(.*)/s);
  if (value === undefined) throw new ParselabError(`--set ${text}: expected PATH=VALUE`);
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(value)) return [path, Number(value)];
  try {
    return [path, JSON.parse(value)];
  } catch {
    return [path, value];
  }
}

/** Those of `--set`, and those that other flags stand for. None may be given two values. */
export function settings(
  texts: readonly string[] = [],
  named: [string, unknown][] = [],
): Record<string, unknown> {
  const all = [...named, ...texts.map(setting)];
  const last = Object.fromEntries(all);
  const twice = all.find(([path, value]) => JSON.stringify(value) !== JSON.stringify(last[path]));
  if (twice) throw new ParselabError(`the setting ${twice[0]} is given two values`);
  return last;
}

/** Says where the model is, and returns what `--json` prints. */
function describeRun({ record, folder }: Trained<unknown>): object {
  notify(`The model and its record are in ${folder}`);
  const { dev, test, hash, steps, seconds, parameters, hardware: { device } } = record;
  const scores = { dev: dev.scores, test: test?.scores, rule: dev.rule };
  return { ...scores, hash, steps, seconds, parameters, device };
}

/** The flags as the library's options. */
function trainOptions(task: Task, flags: Flags): TrainOptions {
  const { corpus: id, train, dev, test, conventions, params, punct, decoder, json: _, ...rest } =
    flags;
  const corpus = id ?? (train && dev && { train, dev, test, conventions });
  if (!corpus) throw new ParselabError("give --corpus ID, or both --train PATH and --dev PATH");
  if (id && conventions) throw new ParselabError(`--conventions are for your own files, not ${id}`);
  const foreign = task === "dependency"
    ? { params, conventions, "function-tags": flags.functionTags }
    : { punct, decoder, "no-tags": flags.tags === false, "no-annotate": flags.annotate === false };
  const misplaced = Object.entries(foreign).find(([, given]) => given);
  if (misplaced) throw new ParselabError(`--${misplaced[0]} does not apply to a ${task} parser`);
  const named = { scoring: params, "scoring.punctuation": punct, "parser.decoder": decoder };
  const set = settings(flags.set, Object.entries(named).filter(([, value]) => value));
  return { ...rest, corpus, set };
}

function scoresIn(splits: RunRecord["fromText"]): object | undefined {
  return splits && { dev: splits.dev.scores, test: splits.test?.scores };
}

/** What the annotator and the segmenter reach. It is a note, so the results keep their lines. */
function describeWhole({ fromText, fromTokens, segmentation }: RunRecord): void {
  const source = fromText ? "raw text" : "gold tokens";
  const splits = fromText ?? fromTokens;
  if (splits) notify(`dev, from ${source}:  ${scoreLine(splits.dev)}`);
  if (splits?.test) notify(`test, from ${source}:  ${scoreLine(splits.test)}`);
  if (segmentation && !fromText) {
    notify(`dev, segmenter:  ${scoreLine({ scores: segmentation, rule: "F1" })}`);
  }
}

export async function trainCommand(task: Task, flags: Flags): Promise<void> {
  const trained = await train(task, trainOptions(task, flags));
  const summary = describeRun(trained);
  const { record } = trained;
  const parts = record.treebanks && byTreebank(record);
  const treebanks = parts?.map((
    { spec, dev, test },
  ) => [spec.corpus, { dev: dev.scores, test: test?.scores }]);
  if (flags.json) {
    return print(
      JSON.stringify({
        ...summary,
        treebanks: treebanks && Object.fromEntries(treebanks),
        segmentation: record.segmentation,
        fromTokens: scoresIn(record.fromTokens),
        fromText: scoresIn(record.fromText),
      }),
    );
  }
  for (const { spec, dev, test } of parts ?? [record]) {
    const name = parts ? `${spec.corpus} ` : "";
    print(`${name}dev   ${scoreLine(dev)}`);
    if (test) print(`${name}test  ${scoreLine(test)}`);
  }
  describeWhole(record);
}

function isCatalogued(corpus: string): boolean {
  return corpus.split(",").every((part) => catalogue().some(({ id }) => id === part));
}

/** `train` with a teacher, which settles the task and by default the corpus. */
export async function distilCommand(
  teacher: string,
  text: string[],
  { sentences, goldRepeats, soft, language, input, field, ...flags }:
    & Flags
    & Pick<Distillation, "sentences" | "goldRepeats" | "soft" | "input" | "field">,
): Promise<void> {
  const { task, training, functionTags } = await readCard(await modelFolder(teacher));
  if (task !== "constituency" && task !== "dependency") {
    throw new ParselabError(`${teacher} is not a parser`);
  }
  const inherits = !flags.train && !flags.dev && !flags.test && isCatalogued(training.corpus);
  // They are those of the user's trees, and the text shares them. With none, they are the text's.
  const ofTrees = task === "constituency" && flags.train;
  const conventions = ofTrees ? undefined : flags.conventions;
  const base = flags.from ? await readCard(await modelFolder(flags.from)) : undefined;
  await trainCommand(task, {
    corpus: inherits ? training.corpus : undefined,
    functionTags,
    ...flags,
    conventions: ofTrees ? flags.conventions : undefined,
    language: base?.languages ? language : undefined,
    distil: { teacher, language, text, input, field, conventions, sentences, goldRepeats, soft },
  });
}

type PretrainFlags = Omit<PretrainOptions, "text" | "set"> & { set?: string[]; json?: boolean };

export async function pretrainCommand(
  task: "language-model" | "word-order",
  text: string[],
  { json, ...flags }: PretrainFlags,
): Promise<void> {
  const set = settings(flags.set);
  const trained = await pretrain(task, { ...flags, text, set });
  const summary = describeRun(trained);
  const { scores, rule } = trained.record.dev;
  const [loss, uniform] = [scores.loss, scores.uniformLoss].map((x) => x?.toFixed(3));
  const rest = task === "language-model"
    ? `perplexity ${scores.perplexity.toFixed(1)}`
    : `against ${uniform} for a uniform choice; BLEU ${scores.bleu.toFixed(1)}, ` +
      `against ${scores.randomBleu.toFixed(1)} for a random order`;
  print(json ? JSON.stringify(summary) : `loss ${loss} nats a word, ${rest} (${rule})`);
}
