/** How the shipped models' segmenters are trained. Sizes were chosen on held-out text. */
import type { kit } from "../../mod.ts";

type PartSpecs = ReturnType<typeof kit.specifyParts>;
type SegmenterSpec = NonNullable<PartSpecs["segmenter"]>;

interface Size {
  readonly hidden: number;
  readonly words: number;
  readonly vectors: number;
  readonly steps: number;
}

function sized({ hidden, words, vectors, steps }: Size, afterRules?: true): SegmenterSpec {
  const lexicon = { words, vectors };
  return {
    settings: { embedding: hidden / 2, hidden, layers: 1, dropout: 0.25, lexicon, afterRules },
    training: {
      batchSentences: 32,
      sortedBatches: 1,
      subBatchWords: 20_000,
      learningRate: 1e-2,
      warmupSteps: 50,
      adam: { beta1: 0.9, beta2: 0.98, epsilon: 1e-9 },
      keepLast: true,
      schedule: { kind: "linear", length: steps, unit: "steps", checks: 1 },
    },
    window: 100,
    seed: 1,
  };
}

/** Spaces and punctuation show nearly every word. */
const PLAIN: Size = { hidden: 48, words: 3000, vectors: 400, steps: 900 };
/** Many tokens hold several words. */
const CLITICS: Size = { ...PLAIN, vectors: 500, steps: 1500 };
/** Spaces do not show the words, and a few hundred sentences are soon learned by heart. */
const FEW_UNSPACED: Size = { hidden: 48, words: 8000, vectors: 300, steps: 500 };
const UNSPACED: Size = { hidden: 64, words: 8000, vectors: 1000, steps: 1800 };
/** Names and set phrases are one word. */
const PHRASES: Size = { hidden: 64, words: 8000, vectors: 800, steps: 2000 };

/** English keeps the rules, and its segmenter adds the ends that have no mark. */
const ENGLISH = { segmenter: sized({ hidden: 64, words: 2000, vectors: 2000, steps: 4000 }, true) };

const DEPENDENCY = {
  "ud-en-ewt-part": sized(CLITICS, true),
  "ud-pt-bosque-part": sized(CLITICS),
  "ud-th-tud": sized(UNSPACED),
  "ud-ko-gsd": sized(PLAIN),
  "ud-ru-taiga": sized(CLITICS),
  "ud-uk-parlamint": sized(PLAIN),
  "ud-vi-vtb": sized(UNSPACED),
  "ud-it-markit": sized(CLITICS),
  "ud-id-csui": sized(CLITICS),
  "ud-el-gud": { ...sized(PLAIN), glued: "^[σΣ] [τΤ]" },
  "ud-es-gsd-part": sized(CLITICS),
  "ud-fr-gsd-part": sized(CLITICS),
  "ud-de-gsd-part": sized(PLAIN),
  "ud-zh-gsdsimp-part": sized(FEW_UNSPACED),
  "ud-ja-gsd-part": sized(FEW_UNSPACED),
  "ud-fa-perdt-part": sized(CLITICS),
  "ud-tr-boun-part": sized(CLITICS),
  "ud-nl-alpino-part": sized(PLAIN),
  "ud-ro-rrt-part": sized(PLAIN),
  "ud-cs-cac-part": sized(PLAIN),
  "ud-sv-talbanken-part": sized(PLAIN),
  "ud-fi-tdt-part": sized(PLAIN),
  "ud-hr-set-part": sized(PLAIN),
  "ud-he-iahltwiki-part": sized({ ...UNSPACED, vectors: 500 }),
  "ud-da-ddt-part": sized(PLAIN),
  "ud-no-bokmaal-part": sized(PLAIN),
};

/** `en-masc` has none, since the English rules give its tokens. */
const CONSTITUENCY = {
  "de-ipchg": sized(CLITICS),
  "ja-keyaki": sized(UNSPACED),
  "es-ancora": sized(PHRASES),
  "id-icon": { ...sized(CLITICS), glued: "\\p{L} (nya|lah|kah|ku|mu)$" },
  "is-greynir": sized(PHRASES),
  "fo-farpahc": sized(CLITICS),
  "fr-sequoia": sized({ ...PHRASES, steps: 1500 }),
};

function asParts(byCorpus: Record<string, SegmenterSpec>): PartSpecs {
  return Object.fromEntries(
    Object.entries(byCorpus).map(([id, spec]) => [`segmenter:${id}`, spec]),
  );
}

export const SEGMENTERS: Readonly<Record<string, PartSpecs>> = {
  "en-dependency-tiny": ENGLISH,
  "en-dependency": ENGLISH,
  "en-dependency-large": ENGLISH,
  "multi-dependency": asParts(DEPENDENCY),
  "multi-constituency": asParts(CONSTITUENCY),
};
