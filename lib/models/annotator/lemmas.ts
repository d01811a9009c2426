/**
 * A word's lemma: from the treebank's dictionary, from a lexicon, or by an edit script (Chrupała
 * 2006; Straka 2018). A script keeps a form's stem and swaps what stands on either side, so "ponies"
 * gives "pony" as "flies" gives "fly". The network scores scripts, and so chooses among candidates.
 */
import { mean, range } from "../../support/arrays.ts";
import { z } from "../../support/schema.ts";
import { distinct, extended, numbering, remembering } from "../../support/vocabulary.ts";

const CASINGS = {
  lower: (form: string, locale?: string): string =>
    locale ? form.toLocaleLowerCase(locale) : form.toLowerCase(),
  kept: (form: string): string => form,
  capital: (form: string, locale?: string): string =>
    CASINGS.lower(form, locale).replace(/^./u, (c) => c.toLocaleUpperCase(locale ?? "en")),
};
type Casing = keyof typeof CASINGS;

export type Script = readonly [
  casing: Casing,
  cutBefore: string,
  addBefore: string,
  cutAfter: string,
  addAfter: string,
];

/** The longest run of code points that both hold; of equals, the first. */
function longestShared(a: string[], b: string[]): { inA: number; inB: number; length: number } {
  let best = { inA: 0, inB: 0, length: 0 };
  let previous = new Int32Array(b.length + 1);
  for (let i = 1; i <= a.length; i++) {
    const lengths = new Int32Array(b.length + 1);
    for (let j = 1; j <= b.length; j++) {
      const length = a[i - 1] === b[j - 1] ? previous[j - 1] + 1 : 0;
      lengths[j] = length;
      if (length > best.length) best = { inA: i - length, inB: j - length, length };
    }
    previous = lengths;
  }
  return best;
}

/** The script that keeps most of the form. Lower case wins ties, so "The" and "the" share one. */
export function scriptFor(form: string, lemma: string, locale?: string): Script {
  const casings = Object.keys(CASINGS) as Casing[];
  const whole = casings.find((casing) => CASINGS[casing](form, locale) === lemma);
  if (whole) return [whole, "", "", "", ""];
  const target = [...lemma];
  const trials = casings.map((casing) => {
    const source = [...CASINGS[casing](form, locale)];
    return { casing, source, ...longestShared(source, target) };
  });
  const { casing, source, inA, inB, length } = trials.reduce((a, b) => b.length > a.length ? b : a);
  return [
    casing,
    source.slice(0, inA).join(""),
    target.slice(0, inB).join(""),
    source.slice(inA + length).join(""),
    target.slice(inB + length).join(""),
  ];
}

/** The lemma, if the form has what the script cuts and something is left. */
export function applyScript(script: Script, form: string, locale?: string): string | undefined {
  const [casing, cutBefore, addBefore, cutAfter, addAfter] = script;
  const source = CASINGS[casing](form, locale);
  const end = source.length - cutAfter.length;
  if (end < cutBefore.length || !source.startsWith(cutBefore) || !source.endsWith(cutAfter)) return;
  return addBefore + source.slice(cutBefore.length, end) + addAfter || undefined;
}

/** By UPOS, a line for each lemma: the lemma and then its forms, with tabs between. */
export const Dictionary = z.record(z.string(), z.string());
export type Dictionary = z.infer<typeof Dictionary>;

export const Lemmas = z.object({
  /** The classes of the head: scripts as JSON, and `IRREGULAR`. */
  lemma: z.array(z.string()).optional(),
  /** Those that only choose among a known form's lemmas, as between "be" and "have" for "'s". */
  narrow: z.array(z.string()).optional(),
  dictionary: Dictionary.optional(),
  /** A language's words, with their irregular forms. With one, no other word is made up. */
  lexicon: Dictionary.optional(),
  /** Given where I and i are not one letter. */
  locale: z.literal("tr").optional(),
});
export type Lemmas = z.infer<typeof Lemmas>;

export interface Entry {
  readonly form: string;
  readonly upos: string;
  readonly lemma: string;
}

/** The class of every script that has none of its own. */
const IRREGULAR = "null";
/** The distinct forms that must attest a script before it is applied to others. */
const WELL_ATTESTED = 3;
/** A form's lemma that is this much rarer than another of its lemmas is taken for a slip. */
const SLIP = 10;
/** What a script's score gains if its result is a lemma of the treebank. Chosen on dev. */
const KNOWN_BONUS = 3;
const ADDRESS = /^(\w+:\/\/|www\.)/i;

const CAPITAL = /^\p{Lu}/u;
const GROUPED = /^\d{1,3}(,\d{3})+(\.\d+)?$/;
/** The fewest letters in each half of a compound. */
const HALF = 4;

const keyOf = (form: string): string => form.normalize().replaceAll("’", "'");

export function dictionaryOf(
  entries: Iterable<Entry>,
  bare: Omit<Entry, "form">[] = [],
): Dictionary {
  const all = [...entries, ...bare] as Partial<Entry>[];
  return Object.fromEntries(
    Map.groupBy(all, ({ upos }) => upos!).entries().map(([upos, own]) => {
      const lines = Map.groupBy(own, ({ lemma }) => lemma!).entries()
        .map(([lemma, some]) => [lemma, ...distinct(some.flatMap(({ form }) => form ?? []))]);
      return [upos, [...lines].map((line) => line.join("\t")).sort().join("\n")];
    }),
  );
}

function entriesOf(dictionary: Dictionary = {}): Entry[] {
  return Object.entries(dictionary).flatMap(([upos, text]) =>
    text.split("\n").flatMap((line) => {
      const [lemma, ...forms] = line.split("\t");
      return forms.map((form) => ({ form, upos, lemma }));
    })
  );
}

const wordOf = ({ form, upos }: Entry): string => `${form}\t${upos}`;

/** What the words of a treebank teach. It follows `known`, if given, in how it lowers capitals. */
export function lemmasIn(words: readonly Entry[], known?: Lemmas): Lemmas {
  const isTurkic = words.filter(({ form }) => form.includes("ı")).length > words.length / 50;
  const locale = known ? known.locale : isTurkic ? "tr" : undefined;
  const keyed = words.map((word) => ({
    ...word,
    form: keyOf(word.form),
    lemma: keyOf(word.lemma),
  }));
  const lemmasOfForms = [...Map.groupBy(keyed, wordOf).values()].map((uses) => {
    const each = [...Map.groupBy(uses, ({ lemma }) => lemma).values()];
    return each.filter(({ length }) => length * SLIP > uses.length).map(([first]) => first);
  });
  const nameOf = ({ form, lemma }: Entry): string => JSON.stringify(scriptFor(form, lemma, locale));
  const entries = lemmasOfForms.flat();
  const wide = new Set(
    Map.groupBy(entries, nameOf).entries().flatMap(([name, some]) =>
      new Set(some.map(({ form }) => form.toLowerCase())).size >= WELL_ATTESTED ? [name] : []
    ),
  );
  const choices = distinct(lemmasOfForms.filter(({ length }) => length > 1).flat().map(nameOf));
  const narrow = choices.filter((name) => !wide.has(name));
  const lemma = distinct([IRREGULAR, ...wide, ...narrow]);
  return { lemma, narrow, dictionary: dictionaryOf(entries), locale };
}

/** Where both have a form, the later treebank corrects the earlier. */
export function extendLemmas(known: Lemmas, found: Lemmas): Lemmas {
  const fresh = entriesOf(found.dictionary);
  const corrected = new Set(fresh.map(wordOf));
  const kept = entriesOf(known.dictionary).filter((entry) => !corrected.has(wordOf(entry)));
  const narrow = found.narrow?.filter((name) => !known.lemma?.includes(name)) ?? [];
  return {
    lemma: extended(known.lemma ?? [], found.lemma ?? []),
    narrow: extended(known.narrow ?? [], narrow),
    dictionary: dictionaryOf([...kept, ...fresh]),
    lexicon: known.lexicon ?? found.lexicon,
    locale: found.locale,
  };
}

/** One part of speech of a dictionary. */
class Listing {
  readonly lemmas = new Set<string>();
  readonly ofForm = new Map<string, string[]>();
  /** Whether a capitalised form's lemma has a capital, if nearly all agree. */
  readonly keepsCapital?: boolean;
  /** Whether 12,000 has the lemma 12000. */
  readonly ungroups: boolean;

  constructor(text: string) {
    const capitals: number[] = [];
    const numbers: number[] = [];
    for (const line of text.split("\n")) {
      // Most lines of a lexicon are a lemma alone.
      const forms = line.includes("\t") ? line.split("\t") : [line];
      const lemma = forms.shift()!;
      this.lemmas.add(lemma);
      for (const form of forms) {
        this.ofForm.set(form, [...this.ofForm.get(form) ?? [], lemma]);
        if (CAPITAL.test(form)) capitals.push(Number(CAPITAL.test(lemma)));
        else if (GROUPED.test(form)) numbers.push(Number(lemma === form.replaceAll(",", "")));
      }
    }
    const share = mean(capitals);
    if (Math.min(share, 1 - share) < 0.1) this.keepsCapital = share > 0.5;
    this.ungroups = mean(numbers) > 0.5;
  }
}

/** A dictionary for looking up, each part of speech read when it is first asked for. */
function listings(dictionary: Dictionary = {}): (upos: string) => Listing {
  const read = new Map<string, Listing>();
  return (upos) => {
    if (!read.has(upos)) {
      read.set(upos, new Listing(Object.hasOwn(dictionary, upos) ? dictionary[upos] : ""));
    }
    return read.get(upos)!;
  };
}

export class Lemmatiser {
  readonly #ids: Map<string, number>;
  /** By class. Those that serve only known forms are absent. */
  readonly #scripts: (Script | null)[];
  readonly #dictionary: (upos: string) => Listing;
  readonly #lexicon: (upos: string) => Listing;
  readonly #classes = remembering((pair) => this.classOf(...pair.split("\t") as [string, string]));

  constructor(private readonly lemmas: Lemmas) {
    const { lemma: names = [], narrow = [] } = lemmas;
    this.#ids = numbering(names);
    this.#scripts = names.map((name) => narrow.includes(name) ? null : JSON.parse(name));
    this.#dictionary = listings(lemmas.dictionary);
    this.#lexicon = listings(lemmas.lexicon);
  }

  classOf(form: string, lemma: string): number {
    const script = scriptFor(keyOf(form), keyOf(lemma), this.lemmas.locale);
    return this.#ids.get(JSON.stringify(script)) ?? this.#ids.get(IRREGULAR)!;
  }

  /** @param scores one for each class */
  lemmaOf(written: string, upos: string, scores: Float32Array, feats = ""): string {
    const form = keyOf(written);
    const listed = this.#listed(form, upos, feats);
    if (listed.length === 0) return ADDRESS.test(form) ? form : this.#edited(form, upos, scores);
    const scoreOf = (lemma: string): number => scores[this.#classes(`${form}\t${lemma}`)];
    return listed.reduce((best, lemma) => scoreOf(lemma) > scoreOf(best) ? lemma : best);
  }

  #listed(form: string, upos: string, feats: string): string[] {
    const lower = CASINGS.lower(form, this.lemmas.locale);
    const seen = this.#dictionary(upos).ofForm;
    // A name keeps its capitals, so only its own spelling tells its lemma.
    const own = seen.get(form) ?? (upos === "PROPN" ? [] : seen.get(lower) ?? [])
      .flatMap((lemma) => [lemma, CASINGS.capital(lemma, this.lemmas.locale)]);
    const { lemmas, ofForm } = this.#lexicon(upos);
    const irregular = ofForm.get(lower);
    // An acronym, such as DUI, is no irregular form.
    if (!irregular || own.length === 0 && upos === "NOUN" && /^\p{Lu}+$/u.test(form)) return own;
    // As "lay" and "found" are, an irregular form may be a word in its own right.
    if (!lemmas.has(lower)) return own.length > 0 ? own : irregular;
    return feats.includes("Tense=Past") ? irregular : [...own, ...irregular, lower];
  }

  /** Whether the lexicon has a word, or the last piece of a hyphenated one, or both halves of one. */
  #isWord(word: string, upos: string): boolean {
    const { lemmas } = this.#lexicon(upos === "PROPN" ? "NOUN" : upos);
    const nouns = this.#lexicon("NOUN").lemmas;
    return lemmas.has(word.slice(word.lastIndexOf("-") + 1)) ||
      range(Math.max(0, word.length - 2 * HALF + 1))
        .some((k) => lemmas.has(word.slice(HALF + k)) && nouns.has(word.slice(0, HALF + k)));
  }

  #edited(form: string, upos: string, scores: Float32Array): string {
    const { locale, lexicon } = this.lemmas;
    const lower = CASINGS.lower(form, locale);
    const { lemmas: seen, keepsCapital, ungroups } = this.#dictionary(upos);
    if (ungroups && GROUPED.test(form)) return form.replaceAll(",", "");
    const capital = CAPITAL.test(form) ? keepsCapital : undefined;
    let best = { score: -Infinity, lemma: form };
    for (let id = 0; id < this.#scripts.length; id++) {
      const script = this.#scripts[id];
      if (!script || scores[id] + KNOWN_BONUS <= best.score) continue;
      const lemma = applyScript(script, form, locale);
      if (lemma === undefined || capital === !CAPITAL.test(lemma)) continue;
      const lowered = CASINGS.lower(lemma, locale);
      const isWord = lexicon !== undefined && this.#isWord(lowered, upos);
      if (lexicon && !isWord && !seen.has(lemma) && lowered !== lower) continue;
      // That a name is also a word says nothing of how it is written.
      const isKnown = seen.has(lemma) || isWord && upos !== "PROPN";
      const score = scores[id] + (isKnown ? KNOWN_BONUS : 0);
      if (score > best.score) best = { score, lemma };
    }
    return best.lemma;
  }
}
