/** A treebank's sentences as they were written, which is what the segmenter learns from. */
import { type DependencyTree, formsOf, writtenTokens } from "../../treebank/dependency.ts";
import { spelling } from "../../treebank/spelling.ts";
import { type Phrase, wordsOf } from "../../treebank/tree.ts";
import { type Expansion, UNSPACED } from "./characters.ts";

export interface WrittenToken extends Expansion {
  readonly spaceAfter: boolean;
}

/** Sentences, each as its tokens. */
export type Paragraph = WrittenToken[][];

/** What a treebank writes for a `space` in a word, and on both sides of a `cut` in a token. */
export interface Marks {
  readonly space: string;
  readonly cut: string;
}

export interface WrittenText {
  readonly paragraphs: Paragraph[];
  readonly marks: Marks;
  /** How many sentences do not record their spaces, so that those were guessed. */
  readonly guessed: number;
}

export const ENDS_UNSPACED = new RegExp(String.raw`${UNSPACED}\p{P}*$`, "u");
const JOINS_NEXT = new RegExp(String.raw`${UNSPACED}$|^[\p{Ps}‘¿¡$£#]$|\p{L}['’]$`, "u");
const JOINS_PREVIOUS = new RegExp(
  String.raw`^${UNSPACED}|^(?:[\p{Pe}’.,;:!?…%،؟]|\.\.\.|[!?]+|n['’]t|['’-]\p{L}[-\p{L}]*)$`,
  "u",
);

/**
 * Whether space follows each token, going by its script and the usual habits of punctuation.
 *
 * @param links marks that take no space on either side
 */
export function guessSpaces(forms: readonly string[], links: readonly string[] = []): boolean[] {
  let quoted = false;
  const sides = forms.map((form) => {
    if (!/^["“”„«»]$/.test(form)) return undefined;
    quoted = !quoted && form !== "”";
    return quoted ? "opens" : "closes";
  });
  return forms.map((form, i) => {
    if (i === forms.length - 1) return !ENDS_UNSPACED.test(forms.slice(-3).join(""));
    const next = forms[i + 1];
    return !(sides[i] === "opens" || sides[i + 1] === "closes" || JOINS_NEXT.test(form) ||
      JOINS_PREVIOUS.test(next) || links.includes(form) || links.includes(next));
  });
}

/** The same from the sentence's text, if its tokens spell that. */
function spacesIn(text: string, forms: readonly string[]): boolean[] | undefined {
  let rest = text.trim();
  const spaces: boolean[] = [];
  for (const form of forms) {
    if (!rest.startsWith(form)) return undefined;
    rest = rest.slice(form.length);
    spaces.push(/^\s/.test(rest));
    rest = rest.trimStart();
  }
  return rest === "" ? spaces : undefined;
}

function tokensOf(tree: DependencyTree): WrittenToken[] {
  const forms = formsOf(tree);
  const multiwords = tree.multiwordTokens.map((token) => ({ ...token, form: token.columns[0] }));
  return writtenTokens(forms, multiwords).map(({ first, last, form }) => {
    const multiword = multiwords.find((token) => token.first === first);
    const misc = multiword?.columns[8] ?? tree.words[first - 1].misc;
    const spaceAfter = !misc.split("|").includes("SpaceAfter=No");
    return { form, words: forms.slice(first - 1, last), spaceAfter };
  });
}

/** The pieces of one token, as the treebank writes its words. */
export function marked(pieces: readonly string[], { space, cut }: Marks): string[] {
  return pieces.map((piece, k) =>
    (k > 0 ? cut : "") + piece.replaceAll(" ", space) + (k + 1 < pieces.length ? cut : "")
  );
}

/** A treebank that writes spaces as _ has one in more than this share of its words. */
const JOINED = 0.005;

function marksOf(words: readonly string[]): Marks {
  const joined = words.filter((word) => /\p{L}_\p{L}/u.test(word));
  const cut = /\p{L}([@$]) \1\p{L}/u.exec(words.join(" "))?.[1] ?? "";
  return { space: joined.length > JOINED * words.length ? "_" : " ", cut };
}

/** A bracketed tree's words without the treebank's marks, or Penn's names for punctuation. */
function plainTokens(tree: Phrase, { space, cut }: Marks): WrittenToken[] {
  const groups: string[][] = [];
  for (const written of wordsOf(tree)) {
    const word = /^(``|'')$/.test(written) ? '"' : spelling(written);
    const before = groups.at(-1)?.at(-1) ?? "";
    const goesOn = cut && before.length > 1 && word.length > 1 && before.endsWith(cut) &&
      word.startsWith(cut);
    if (goesOn) groups.at(-1)!.push(word);
    else groups.push([word]);
  }
  return groups.map((words) => {
    const whole = words.join("").replaceAll(words.length > 1 ? cut + cut : "", "");
    const form = space === " " ? whole : whole
      .replace(/(?<=\p{L}['’])_(?=\p{L})|(?<=[^_])_(?=[-,.])|(?<=_-)_(?=[^_])/gu, "")
      .replace(/(?<=[^_])_(?=[^_])/g, " ");
    return { form, words, spaceAfter: true };
  });
}

/** Spaces come from `# text`, else from `SpaceAfter=No` if the treebank has any, else by guess. */
export function writtenText(trees: readonly (DependencyTree | Phrase)[]): WrittenText {
  const marks = marksOf(trees.flatMap((tree) => "words" in tree ? [] : wordsOf(tree)));
  const sentences = trees.map((tree) =>
    "words" in tree ? tokensOf(tree) : plainTokens(tree, marks)
  );
  // A treebank that keeps words whole at hyphens has a lone one only as a dash.
  const links = ["-", "/"].filter((mark) => {
    const having = sentences.flat().filter(({ form }) => form.includes(mark));
    return having.filter(({ form }) => form === mark).length > having.length / 2;
  });
  const recorded = sentences.some((tokens) => tokens.some(({ spaceAfter }) => !spaceAfter));
  const paragraphs: Paragraph[] = [];
  let guessed = 0;
  for (const [i, tokens] of sentences.entries()) {
    const tree = trees[i];
    const comments = "words" in tree ? tree.comments : [];
    const forms = tokens.map(({ form }) => form);
    const text = comments.map((line) => /^#\s*text\s*=(.*)/.exec(line)?.[1]).find(Boolean);
    const spelt = text === undefined ? undefined : spacesIn(text, forms);
    const usual = recorded ? tokens.map(({ spaceAfter }) => spaceAfter) : guessSpaces(forms, links);
    // A sentence's text does not say what follows it.
    const spaces = spelt?.with(-1, usual.at(-1)!) ?? usual;
    if (!spelt && !recorded) guessed++;
    if (i === 0 || comments.some((line) => /^#\s*new(par|doc)\b/.test(line))) paragraphs.push([]);
    paragraphs.at(-1)!.push(tokens.map((token, k) => ({ ...token, spaceAfter: spaces[k] })));
  }
  return { paragraphs, marks, guessed };
}
