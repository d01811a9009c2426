/** How often each item occurs, in sorted order so that a vocabulary does not depend on the file's. */
export function frequencies(items: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return new Map([...counts].sort(([a], [b]) => a < b ? -1 : 1));
}

export function distinct(items: Iterable<string>): string[] {
  return [...frequencies(items).keys()];
}

/** The known items, in their order, and then the others, so that no known one changes its number. */
export function extended(known: readonly string[], items: Iterable<string>): string[] {
  return [...new Set([...known, ...distinct(items)])];
}

/** Numbers the items from `first`; the numbers below it are free for special symbols. */
export function numbering(items: readonly string[], first = 0): Map<string, number> {
  return new Map(items.map((item, i) => [item, first + i]));
}

const MOST_REMEMBERED = 100_000;

/** The same function of a word, which works only once for each: most words of a text recur. */
export function remembering<T extends NonNullable<unknown>>(
  of: (word: string) => T,
): (word: string) => T {
  const known = new Map<string, T>();
  return (word) => {
    let value = known.get(word);
    if (value === undefined) {
      if (known.size >= MOST_REMEMBERED) known.clear();
      value = of(word);
      known.set(word, value);
    }
    return value;
  };
}
