/** Conventions as users ask for them: by name, or in a file. */
import CORPORA from "../../data/corpora.json" with { type: "json" };
import LICENSED from "../../data/licensed.json" with { type: "json" };
import { errorAt, messageOf, ParselabError, quote } from "../support/errors.ts";
import { exists, fileError } from "../support/files.ts";
import { userPath } from "../support/paths.ts";
import { validate } from "../support/schema.ts";
import type { LocatedTree } from "./brackets.ts";
import { Conventions, lemmaMark } from "./conventions.ts";
import { leaves } from "./tree.ts";

/** The Penn historical corpora of English, and those modelled on them, such as IcePaHC. */
const PENN_HISTORICAL: Conventions = {
  empty: [
    // Traces and silent subjects: *T*-1, *ICH*-2, *con*, *pro*.
    String.raw`^\S+ \*\w+\*`,
    // A bare * or 0 is silent too, unless it is tagged as a mark or a number.
    String.raw`^(?!([,.]|PUNC|SYM) )\S+ \*(-\d+)?$`,
    String.raw`^(?!NUM|CD )\S+ 0(-0)?$`,
    // Line breaks, and the headers of letters and files.
    "^(LB|AUTHOR|RECIPIENT|LETTER|FORMAT) ",
  ].join("|"),
  lemmas: ["=", "-"],
  labels: [[String.raw`(?<=.)\^.*`, ""]],
  tags: [[String.raw`(?<=.)[-=]\d+$`, ""]],
  // Some give lemmas to punctuation alone, and spell a hyphen out.
  words: [[String.raw`^(?!-)(\p{P})[-=]\p{P}$`, "$1"], ["<dash/>", "-"]],
};

const CATALOGUED = Object.entries<{ task: string; conventions?: unknown }>({
  ...CORPORA,
  ...LICENSED,
})
  .filter(([, { task }]) => task === "constituency");

/** Our own sets, and each catalogued constituency treebank's by its id. */
const NAMED = new Map<string, Conventions>([
  ["penn-historical", PENN_HISTORICAL],
  ["none", {}],
  ...CATALOGUED.map(([id, { conventions = {} }]) => [id, conventions as Conventions] as const),
]);

/** Whether `resolveConventions` takes this for a name, and not for a file's path. */
export function isConventionsName(name: string): boolean {
  return NAMED.has(name);
}

/** An editor may spell an accent in either way, so patterns and words are both composed. */
function readConventions(path: string): Conventions {
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder().decode(Deno.readFileSync(userPath(path))).normalize());
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw fileError(path, error);
    const cause = messageOf(error).replace(/\s+/g, " ");
    throw new ParselabError(`${path}: not valid JSON in UTF-8 (${cause})`);
  }
  return { compose: true, ...validate(Conventions, value, path) };
}

/** The conventions that a name or a JSON file stands for. */
export function resolveConventions(given: string | Conventions): Conventions {
  if (typeof given !== "string") return validate(Conventions, given, "conventions");
  if (isConventionsName(given)) return NAMED.get(given)!;
  if (given !== "" && exists(userPath(given))) return readConventions(given);
  const names = [...NAMED.keys()].join(", ");
  throw new ParselabError(`the conventions ${quote(given)} are neither a file nor one of ${names}`);
}

/** Leaves that can only be a historical corpus's empty elements, as "TAG word". */
const SURELY_EMPTY =
  /^(?!-NONE- |CODE )\S+ \*((T|ICH|con|exp|pro|arb)\*(-\d+)?|-\d+)$|^(C|W\w+P\S*) 0$/;
/** The trees at the head of a file that show whether its words carry lemmas. */
export const LEMMA_SAMPLE = 200;

const ADVICE = "To remove them, use --conventions penn-historical " +
  '(in the library, conventions: "penn-historical"); if they are words, --conventions none';

/** Refuses a tree whose empty elements would be read as words. */
export function refuseTraces({ tree, line }: LocatedTree, source: string): void {
  const leaf = leaves(tree).find(({ tag, word }) => SURELY_EMPTY.test(`${tag} ${word}`));
  if (!leaf) return;
  const example = `(${leaf.tag} ${leaf.word})`;
  throw errorAt(
    source,
    line,
    `empty elements such as ${example} would be read as words. ${ADVICE}`,
  );
}

/** The refusal of a file that starts with these trees, if their lemmas would be read as words. */
export function lemmaFault(items: readonly LocatedTree[], source: string): Error | undefined {
  const sample = items.slice(0, LEMMA_SAMPLE);
  const mark = lemmaMark(PENN_HISTORICAL, sample.map(({ tree }) => tree));
  if (!mark) return;
  const cause = `lemmas, as in word${mark}lemma, would be read as parts of words`;
  return errorAt(source, sample[0].line, `${cause}. ${ADVICE}`);
}
