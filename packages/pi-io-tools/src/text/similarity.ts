const MAX_COMPARED = 300;

/** Scores texts from 0 to 1 by the pairs of letters that they share with `wanted`. White space at the ends is ignored. */
export function similarityTo(wanted: string): (text: string) => number {
  const wantedPairs = pairsOf(wanted);
  return (text) => {
    const pairs = pairsOf(text);
    return (2 * [...pairs].filter((pair) => wantedPairs.has(pair)).length) / (pairs.size + wantedPairs.size);
  };
}

/** The few names most like `wanted`, best first. */
export function nearNames(wanted: string, names: Iterable<string>): string[] {
  const score = similarityTo(wanted.toLowerCase());
  return [...new Set(names)]
    .map((name) => ({ name, score: score(name.toLowerCase()) }))
    .filter(({ score }) => score >= 0.5)
    .sort((a, b) => b.score - a.score)
    .slice(0, 3)
    .map(({ name }) => name);
}

function pairsOf(text: string): Set<string> {
  const padded = ` ${text.trim().slice(0, MAX_COMPARED)} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, index) => padded.slice(index, index + 2)));
}
