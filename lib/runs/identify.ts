/** From a spec to a run: its files found and digested, and its hash worked out. */
import { basename } from "node:path";
import { parserEntry } from "../models/registry.ts";
import type { WordsSpec } from "../network/description.ts";
import { weightsDigest } from "../network/folder.ts";
import { folderAtHand } from "../parsing/locate.ts";
import { lossCalled } from "../train/losses.ts";
import { resolveWords } from "../words/kinds.ts";
import { type DigestCache, locateCorpus, type Located, locateWords } from "./files.ts";
import { hashOf, TRAINING_REVISION } from "./hash.ts";
import { partHash } from "./parts.ts";
import { checkedSpec, type RunSpec } from "./spec.ts";
import { locateDistillation } from "./teacher.ts";

export interface Run {
  /** Checked, with absolute paths. */
  readonly spec: RunSpec;
  /** The spec with each path cut to its file's name, to be stored and shared. */
  readonly portable: RunSpec;
  /** The digest of each corpus and file that it reads, and of any code of its user's. */
  readonly data: Record<string, string>;
  readonly hash: string;
  /** The hash of the tagging that it needs, which runs with other parsers share. */
  readonly tagging?: string;
}

/** The definitions, by role, of the parts of a run that its user wrote. */
export function usersCode(spec: RunSpec): [string, object][] {
  const among = (words: WordsSpec[], owner: string): [string, object][] =>
    words.flatMap((part, i) => {
      const { definition } = resolveWords(part).entry;
      return definition ? [[`${owner}.${i}.code`, definition]] : [];
    });
  const code = among(spec.words, "words");
  if (spec.loss !== undefined) code.push(["loss.code", lossCalled(spec.loss)]);
  return spec.task === "dependency"
    ? [...code, ...among(spec.tagger?.words ?? [], "tagger")]
    : code;
}

/** A spec with its corpus and words replaced by one of their located forms. */
async function locateInputs(
  spec: RunSpec,
  known: Record<string, string>,
  cache: DigestCache,
): Promise<Located<RunSpec>> {
  const tagger = spec.task === "dependency" ? spec.tagger : null;
  const corpus = await locateCorpus(spec.corpus, spec.task, cache);
  if (spec.from) {
    // A model holds all that its words need, so their files are not read again.
    const folder = folderAtHand(spec.from.model);
    return {
      absolute: { ...spec, corpus: corpus.absolute, from: { ...spec.from, model: folder } },
      portable: {
        ...spec,
        corpus: corpus.portable,
        from: { ...spec.from, model: basename(folder) },
      },
      data: { ...corpus.data, from: await weightsDigest(folder) },
    };
  }
  const words = await locateWords(spec.words, "words", known, cache);
  const taggerWords = await locateWords(tagger?.words ?? [], "tagger", known, cache);
  const inForm = (form: "absolute" | "portable"): RunSpec => ({
    ...spec,
    corpus: corpus[form],
    words: words[form],
    ...tagger && { tagger: { ...tagger, words: taggerWords[form] } },
  });
  const data = { ...corpus.data, ...words.data, ...taggerWords.data };
  return { absolute: inForm("absolute"), portable: inForm("portable"), data };
}

async function locate(
  spec: RunSpec,
  known: Record<string, string>,
  cache: DigestCache,
): Promise<Located<RunSpec>> {
  const inputs = await locateInputs(spec, known, cache);
  if (!spec.distil) return inputs;
  const distil = await locateDistillation(spec.distil, spec.task, known, cache);
  return {
    absolute: { ...inputs.absolute, distil: distil.absolute },
    portable: { ...inputs.portable, distil: distil.portable },
    data: { ...inputs.data, ...distil.data },
  };
}

/**
 * Checks a spec and works out its hash, from its settings, its data and its components' revisions.
 * `digests` stand in, by role, for files that are absent.
 */
export async function identify(
  given: RunSpec,
  digests: Record<string, string> = {},
  cache: DigestCache = new Map(),
): Promise<Run> {
  const { absolute: spec, portable, data } = await locate(checkedSpec(given), digests, cache);
  for (const [role, code] of usersCode(spec)) {
    const { fingerprint } = await import("./fingerprint.ts");
    data[role] = await fingerprint(code);
  }
  const tagger = portable.task === "dependency" && portable.tagger;
  const tagging = tagger ? partHash({ spec, data }, "tagger", tagger) : undefined;
  const revisions = [
    TRAINING_REVISION,
    parserEntry(spec).revision,
    ...spec.words.map((part) => resolveWords(part).entry.revision),
  ];
  const hash = hashOf({ spec: portable, data, tagging, revisions });
  return { spec, portable, data, hash, tagging };
}
