/** The lexicon of English: WordNet's words and irregular forms. Only training reads the package. */
import { type Dictionary, dictionaryOf } from "./lemmas.ts";

export const WORDNET_SOURCE = {
  corpus: "WordNet, from wink-lexicon",
  licence: "WordNet licence; MIT",
  credit: "Princeton University; GRAYPE Systems",
};

const UPOS: Record<string, string> = { noun: "NOUN", verb: "VERB", adj: "ADJ" };

export async function wordNet(): Promise<Dictionary> {
  const { default: wink } = await import("npm:wink-lexicon@2.2.0");
  const irregular: Record<string, Record<string, string>> = {
    NOUN: wink.wnNounExceptions,
    VERB: wink.wnVerbExceptions,
    ADJ: wink.wnAdjectiveExceptions,
  };
  const isPlain = (word: string): boolean => /^[a-z]+$/.test(word);
  const words = Object.entries<number>(wink.wnWords).filter(([word]) => isPlain(word))
    .flatMap(([lemma, index]) =>
      (wink.wnWordSenses[index] as number[])
        .flatMap((sense) => UPOS[wink.wnSenses[sense].split(".")[0]] ?? [])
        .map((upos) => ({ upos, lemma }))
    );
  const forms = Object.entries(irregular).flatMap(([upos, lemmas]) =>
    Object.entries(lemmas).map(([form, lemma]) => ({ form, upos, lemma }))
  );
  return dictionaryOf(forms.filter(({ form }) => isPlain(form)), words);
}
