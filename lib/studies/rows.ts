/** What several studies share: rows, claims and the pre-training text. */
import { join } from "node:path";
import { kit } from "../mod.ts";

/** The GloVe vectors of the committed runs, as a run's first words. */
export function gloveExtract(): { words: string; digests: Record<string, string> } {
  const file = mirrored({ path: "glove/glove.en.100d.txt.gz" });
  const digest = "d18c93a4ad9ebccbabedfd4505a503b874747b107c74eaa44acf857554ea3e5f";
  return { words: `glove:${file}`, digests: { "words.0": digest } };
}

export type Change = Partial<kit.Choices> & { readonly add?: string };

/** Wang et al.'s baseline reads GloVe, characters and tags; a row adds words to those. */
export function wangRow(
  row: string,
  scale: kit.Scale,
  { add, ...choices }: Change,
): kit.DeclaredRun {
  const { words: glove, digests } = gloveExtract();
  const first = { smoke: "table", compact: glove, paper: "glove" }[scale];
  const words = [first, "characters", add].filter(Boolean).join("+");
  const corpus = scale === "smoke" ? "ud-sample" : choices.corpus ?? "ud-en-ewt";
  return { row, digests, spec: kit.specify("dependency", { ...choices, scale, corpus, words }) };
}

/** A run for each of three seeds. A smoke run has fewer. */
export function seeded(run: kit.DeclaredRun, scale: kit.Scale, inSmoke = 1): kit.DeclaredRun[] {
  return kit.withSeeds(run, [1, 2, 3].slice(0, scale === "smoke" ? inSmoke : 3));
}

export const SMALL = { trainSentences: 2000 };

/** The whole of a licensed corpus, at the `paper` scale where it is linked; or else its stand-in. */
export function licensedOr<T>(id: string, scale: kit.Scale, open: T): T | { corpus: string } {
  return scale === "paper" && kit.isLinked(id) ? { corpus: id } : open;
}

/** The better row and the worse, or any other effect. */
type Between = readonly [better: string, worse: string] | kit.Effect;

export function contrast(between: Between): kit.Contrast {
  if (typeof between === "function") return { effect: between };
  return { better: between[0], worse: between[1] };
}

const claimBy =
  (source: kit.Claim["source"]) =>
  (claim: string, between: Between, more?: Partial<kit.Claim>): kit.Claim => (
    { claim, source, ...more, ...contrast(between) }
  );

export const theirs = claimBy("paper");
/** The paper's claim, carried over to a language, corpus or model of which it says nothing. */
export const after = claimBy("ours, after the paper");
export const ours = claimBy("ours");

export const KITAEV = "Kitaev et al.";
export const WANG = "Wang et al.";

const TREEBANKS: Record<string, string> = {
  "en-masc": "MASC",
  "ud-en-ewt": "EWT",
  "ud-en-gum": "GUM",
  "id-icon": "ICON",
};

function inWords(corpus: string): string {
  const facts = kit.corpusFacts(corpus);
  return facts ? `${TREEBANKS[corpus] ?? corpus} (${facts.language})` : corpus;
}

/** Claims by their ids. Each has this paper, score and corpus, unless it names its own. */
export function claimsOn(
  paper: string,
  score: string,
  corpus: string,
  claims: Record<string, kit.Claim>,
): kit.Claim[] {
  return Object.entries(claims).map(([id, own]) => {
    const claim = { id, paper, score, corpus, ...own };
    return { ...claim, corpus: inWords(claim.corpus) };
  });
}

/** A file under PARSELAB_MIRROR, which only training needs. Its digest stands in for it. */
export interface PinnedText {
  readonly path: string;
  readonly sha256: string;
}

/** Each is a random tenth. */
export const SHARDS: readonly PinnedText[] = [
  "4487d99301c1484b0d774196a4ad3478f3e9f0c0200a173cece5e1ebd9860426",
  "390ed8243000ddb82e650f19a47165257801855f5d99a30f67f8152047e54472",
  "0d3025636dc3d14bd17e0a3f927cc029008ee8512998c773f8cb8c5b678d8445",
  "1eef5ca91f6073684fbd349581b22e4bf38dcf3f41c68e73239756aa0f950147",
  "9d94d3c9702ee9c7bd7d98f6c751995606551444a36ba923c48578b33a51a716",
  "26f7786b5f1176bebfbad31089babbae7e5045156ea700d9b6cd7bd0ef36cc39",
  "d5ea238ed4e759ba7aa46aaef196f8bd46a23fe2edead319d7b12ffdfbe501db",
  "14edca04242e0242eedc71c45788ac0aaa4aa90217a53e52240ed31c2f48ecc3",
  "ed1fd617f71ac6a0c878081f35140ca2a5ccb9cba63f98010129163d4eb8790f",
  "db26af2f79b25b9e5fe29752877cf24e4835104af5a58995a710ae06e901b576",
].map((sha256, i) => ({ path: `en-text/train-0${i}.txt.gz`, sha256 }));

export function mirrored({ path }: { path: string }): string {
  return join(kit.folderSetting("PARSELAB_MIRROR") ?? "", path);
}

export const SMALL_ELMO: kit.StandIn = {
  name: "elmo",
  file: kit.shippedFolder("en-elmo"),
  about: "a small ELMo of our own, for AllenNLP's",
  real: "FOLDER, which holds its options and weights",
};
