/**
 * Splits a command's arguments at white space, honouring single and double quotes. Nothing is expanded.
 * A backslash escapes only a quote or a space, so Windows paths and regular expressions pass as typed.
 */
// fallow-ignore-next-line complexity -- One branch for each thing that a character can be, over two variables.
export function splitArguments(input: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let quote: string | undefined;
  for (let index = 0; index < input.length; index++) {
    const character = input.charAt(index);
    if (character === "\\" && isEscapable(input.charAt(index + 1), quote)) {
      word = (word ?? "") + input.charAt(++index);
    } else if (character === quote) {
      quote = undefined;
    } else if (!quote && (character === '"' || character === "'")) {
      quote = character;
      word ??= "";
    } else if (!quote && /[ \t\r\n]/.test(character)) {
      if (word !== undefined) words.push(word);
      word = undefined;
    } else {
      word = (word ?? "") + character;
    }
  }
  if (quote) {
    throw new Error(`The arguments have an unclosed ${quote} quote. Close it, or write \\${quote} for the character.`);
  }
  return word === undefined ? words : [...words, word];
}

/** The reverse of `splitArguments`, for showing a command that can be typed again. */
export function joinArguments(words: readonly string[]): string {
  return words.map((word) => (/^[^\s"'\\]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)).join(" ");
}

function isEscapable(next: string, quote: string | undefined): boolean {
  return quote ? quote === '"' && next === '"' : next === '"' || next === "'" || next === " ";
}
