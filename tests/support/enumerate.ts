/** Every tree of a short sentence, by brute force. Nothing here comes from `lib`. */

/** Binary bracketings of words i … j − 1, each as its spans, parents first, leftmost split first. */
export function bracketings(i, j) {
  if (j === i + 1) return [[{ start: i, end: j }]];
  const all = [];
  for (let k = i + 1; k < j; k++) {
    for (const left of bracketings(i, k)) {
      for (const right of bracketings(k, j)) all.push([{ start: i, end: j }, ...left, ...right]);
    }
  }
  return all;
}

export function isTree(heads) {
  const reachesRoot = (word) => {
    for (let hops = 0; word > 0 && hops < heads.length; hops++) word = heads[word - 1];
    return word === 0;
  };
  return heads.filter((head) => head === 0).length === 1 &&
    heads.every((_, d) => reachesRoot(d + 1));
}

export function isProjective(heads) {
  const arcs = heads.map((head, d) => [Math.min(head, d + 1), Math.max(head, d + 1)]);
  return !arcs.some(([a, b]) => arcs.some(([c, d]) => a < c && c < b && b < d));
}

/** Lists of heads with one root. */
export function dependencyTrees(n) {
  let lists = [[]];
  for (let d = 0; d < n; d++) {
    lists = lists.flatMap((heads) => Array.from({ length: n + 1 }, (_, head) => [...heads, head]));
  }
  return lists.filter(isTree);
}

/** Trees of any branching over words i … j − 1, as lists of labelled phrases, parents first. */
export function phraseTrees(i, j, labels, bareTop = false) {
  const one = (i, j) => [...(j === i + 1 ? [[]] : []), ...phraseTrees(i, j, labels)];
  const cuts = (from) => {
    if (from === j) return [[]];
    const all = [];
    for (let to = from + 1; to <= j; to++) {
      if (to - from === j - i) continue;
      for (const first of one(from, to)) for (const rest of cuts(to)) all.push([...first, ...rest]);
    }
    return all;
  };
  const below = j === i + 1 ? [[]] : cuts(i);
  const topped = labels.flatMap((label) =>
    below.map((tree) => [{ start: i, end: j, label }, ...tree])
  );
  return bareTop ? [...below, ...topped] : topped;
}
