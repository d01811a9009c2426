/** Opens stored parsers: a folder, a shipped model by name, or several as an ensemble. */
import { type SpanParser, spanParser } from "../constituency/span_parser.ts";
import type { Task } from "../corpora/catalogue.ts";
import type { TreeOf } from "../corpora/corpus.ts";
import { graphParser } from "../dependency/graph_parser.ts";
import { tagger } from "../dependency/tagger.ts";
import { ParselabError } from "../support/errors.ts";
import { userPath } from "../support/paths.ts";
import { type Architecture, Network } from "../train/model.ts";
import type { Phrase } from "../treebank/tree.ts";
import { type Analyser, graphAnalyser, spanAnalyser } from "./analyser.ts";
import {
  holdsModel,
  type Provenance,
  readModel,
  SHIPPED,
  shippedFolder,
  type StoredModel,
  type StoredNetwork,
} from "./folder.ts";

export interface Opened<T extends Task = Task>
  extends Pick<StoredModel, "training" | "calibration"> {
  readonly task: T;
  readonly analyser: Analyser<TreeOf[T]>;
}

export function openNetwork<T>(architecture: Architecture<T>, stored: StoredNetwork): Network<T> {
  return new Network(architecture, stored.description, { weights: stored.weights });
}

async function readParser(model: string): Promise<StoredModel> {
  const folder = SHIPPED.includes(model) ? shippedFolder(model) : userPath(model);
  if (!holdsModel(folder)) {
    throw new ParselabError(`${model}: neither a model folder nor one of ${SHIPPED.join(", ")}`);
  }
  const stored = await readModel(folder);
  if (!stored.networks.parser) throw new ParselabError(`${model}: holds no parser`);
  return stored;
}

export async function openModel(model: string): Promise<Opened> {
  const { task, networks, ...about } = await readParser(model);
  if (task === "constituency") {
    return { ...about, task, analyser: spanAnalyser([openNetwork(spanParser, networks.parser)]) };
  }
  const analyser = graphAnalyser(
    openNetwork(graphParser, networks.parser),
    networks.tagger && openNetwork(tagger, networks.tagger),
  );
  return { ...about, task: "dependency", analyser };
}

export async function openEnsemble(models: readonly string[]): Promise<Opened<"constituency">> {
  if (models.length === 0) throw new ParselabError("an ensemble needs at least one model");
  using opened = new DisposableStack();
  const members: Network<Phrase>[] = [], origins: Provenance[] = [];
  const labels = ({ model }: Network<Phrase>): string =>
    (model as SpanParser).inventory.chains.join("\n");
  for (const model of models) {
    const { task, training, networks } = await readParser(model);
    if (task !== "constituency") {
      throw new ParselabError(`${model}: only constituency parsers form an ensemble`);
    }
    members.push(opened.use(openNetwork(spanParser, networks.parser)));
    origins.push(training);
    if (labels(members.at(-1)!) !== labels(members[0])) {
      throw new ParselabError(
        `${model} has other labels than ${models[0]}; train them on one corpus`,
      );
    }
  }
  opened.move();
  const [run, corpus, licence, credit] = (["run", "corpus", "licence", "credit"] as const)
    .map((key) => [...new Set(origins.map((origin) => origin[key]))].join("; "));
  const training = { run, corpus, licence, credit };
  return { task: "constituency", training, analyser: spanAnalyser(members) };
}
