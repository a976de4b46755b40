// Models sometimes send a comment such as `// ... rest unchanged ...` in place of the text that it speaks of.
import { oneLine } from "pi-workbench-core/host/text";

const wordSet = (words: string): Set<string> => new Set(words.split(" "));

/** Words for what was left out, for how it was left, and those that go with them. */
const SUBJECTS = wordSet("rest remaining remainder existing other others previous original everything more etc");
const STATES = wordSet("unchanged unmodified untouched same omitted elided truncated snip snipped brevity");
const FILLERS = wordSet(
  "a above all and are as be been below body class classes code content contents continue continues definitions else " +
    "fields file follow follows for from function functions go goes has have here implementation imports in is it keep " +
    "kept left lines logic method methods module of on remain remains section so stay stays tests the these they this through to were",
);

const COMMENT = /(?:^|\s|\{)(?:\/\/+|\/\*+|#+|<!--|--|\(\*|;+|%+|"""|''')(.*)$|^\s*\*\s(.*)$/;
/** Prose has no comments, and marks a gap with brackets or dots alone. */
const GAP = /^\s*((?:[[(<]\s*)?(?:\.\.\.|…)\s.*|\[.*\]|\(.*\))\s*$/;
const AS_IT_WAS = /\bas[ -](?:is|before|it was|they are)\b|\bno changes?\b/;
const MAX_LINE_CHARS = 200;

/** Throws if `after` is shorter than `before` and has a new comment that only stands for what is missing. */
export function refusePlaceholder(before: readonly string[], after: readonly string[]): void {
  const filled = (lines: readonly string[]): number => lines.filter((line) => line.trim()).length;
  if (filled(after) >= filled(before) || after.length === 0) return;
  const isCode = (line: string): boolean => phraseIn(line) === undefined;
  const kept = new Set(after.filter(isCode).flatMap(wordsIn));
  const lost = new Set(
    before
      .filter(isCode)
      .flatMap(wordsIn)
      .filter((word) => !kept.has(word)),
  );
  const placeholders = after
    .filter((line, index) => isPlaceholder(line, lost) || isBareGap(line, after[index - 1]))
    .map((line) => line.trim());
  const old = before.map((line) => line.trim());
  const countIn = (lines: string[], wanted: string): number => lines.filter((line) => line === wanted).length;
  const added = [...new Set(placeholders)].find((line) => countIn(placeholders, line) > countIn(old, line));
  if (added === undefined) return;
  throw new Error(
    `The new text has ${filled(after)} lines in place of ${filled(before)}, and ${JSON.stringify(oneLine(added, 80))} seems to stand for the rest, which would be lost. Send all of the text, or edit only the lines that change. To keep such a comment, add it in an edit of its own.`,
  );
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/\p{L}[\p{L}\d_]*/gu) ?? [];
}

function phraseIn(line: string): { text: string; isComment: boolean } | undefined {
  if (line.length > MAX_LINE_CHARS) return undefined;
  const [, opened, continued] = COMMENT.exec(line) ?? [];
  const text = opened ?? continued ?? GAP.exec(line)?.[1];
  return text === undefined ? undefined : { text, isComment: (opened ?? continued) !== undefined };
}

/** Dots alone are code where they are the body of a block, directly or after its docstring. A first line may be that. */
function isBareGap(line: string, previous = ":"): boolean {
  return /^\s*(?:\.\.\.|…)\s*$/.test(line) && !/(?::|"""|''')\s*(?:#.*)?$/.test(previous);
}

/** `lost` are the words of the code that is gone, which a placeholder may list. */
function isPlaceholder(line: string, lost: ReadonlySet<string>): boolean {
  const { text, isComment } = phraseIn(line) ?? {};
  if (text === undefined) return false;
  const phrase = text.toLowerCase().replace(AS_IT_WAS, "unchanged");
  const words = wordsIn(phrase);
  const hasSubject = words.some((word) => SUBJECTS.has(word));
  const hasState = words.some((word) => STATES.has(word));
  // An ordinary comment says something of its own, which takes other words than these.
  const others = words.filter((word) => !SUBJECTS.has(word) && !STATES.has(word) && !FILLERS.has(word));
  const ownWords = others.filter((word) => !hasState || !lost.has(word)).length;
  const hasDots = /^\W*(?:\.\.\.|…)|(?:\.\.\.|…)\W*$/.test(phrase);

  if (!hasSubject && !hasState) return isComment === true && hasDots && ownWords === 0 && !/[\d|"']/.test(phrase);
  if (hasDots || (hasSubject && hasState)) return ownWords <= 2;
  if (/\b(?:(?:remains?|stays?) unchanged|for brevity)\W*$/.test(phrase)) return ownWords <= 1;
  return ownWords === 0 && (hasState || /\b(?:rest of|existing|here)\b/.test(phrase));
}
