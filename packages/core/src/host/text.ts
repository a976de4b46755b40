// Control characters, and the marks that reorder text on screen.
const UNSAFE = /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu;
const PRINTABLE_ASCII = /^[ -~]*$/;

/** Makes outside text safe for a terminal: control characters other than newline and tab become visible escapes. */
export function plainText(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(UNSAFE, (character) => {
    const code = character.charCodeAt(0);
    return code > 0xff ? `\\u${code.toString(16)}` : `\\x${code.toString(16).padStart(2, "0")}`;
  });
}

/** Safe text on one line, of at most `maxLength` characters. A cut is marked with an ellipsis. */
export function oneLine(text: string, maxLength = Number.POSITIVE_INFINITY): string {
  if (text.length <= maxLength && PRINTABLE_ASCII.test(text)) return text;
  const line = plainText(text.slice(0, 2 * maxLength + 2))
    .replace(/[\n\u2028\u2029]/g, "\\n")
    .replaceAll("\t", " ");
  if (line.length <= maxLength) return line;
  return `${line.slice(0, maxLength - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** `1 file`, `2 files`. */
export function countOf(count: number, singular: string, plural = `${singular}s`): string {
  return `${count} ${count === 1 ? singular : plural}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The text of a message's or a tool result's `content`, without its images, reasoning and calls. */
export function textOf(content: string | readonly { type: string; text?: string }[], separator = ""): string {
  if (typeof content === "string") return content;
  const texts = content.filter((part) => part.type === "text").map((part) => part.text);
  return texts.join(separator);
}
