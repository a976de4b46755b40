const FILLER = new Set("a an and are as at be by for if in is it of on or the to when with".split(" "));
const segmenter = new Intl.Segmenter("en", { granularity: "word" });

/** The words that carry a text's meaning. */
export function wordsOf(text: string): Set<string> {
  const words = [...segmenter.segment(text.toLowerCase())].filter(
    ({ isWordLike, segment }) => isWordLike && !FILLER.has(segment),
  );
  return new Set(words.map(({ segment }) => segment));
}

/** The share of all the words that both sets hold. */
export function overlap(first: Set<string>, second: Set<string>): number {
  const shared = [...first].filter((word) => second.has(word)).length;
  const all = first.size + second.size - shared;
  return all === 0 ? 1 : shared / all;
}
