import type { LineRange } from "../text/document.ts";

/** A call that can be made as it is written. */
export function callText(tool: string, args: Record<string, unknown>): string {
  return `${tool} ${JSON.stringify(args)}`;
}

export function omissionNotice(path: string, { first, last }: LineRange): string {
  return `[Lines ${first}-${last} omitted: ${callText("read", { path, offset: first, limit: last - first + 1 })}]`;
}

/** At most `maxChars` of a line, around the offset `focus`. `size` stands in when `text` is only the line's start. */
export function clip(text: string, maxChars: number, focus = 0, size = `${text.length} characters`): string {
  if (text.length <= maxChars) return text;
  const start = Math.max(0, Math.min(focus - Math.floor(maxChars / 4), text.length - maxChars));
  const part = text.slice(start, start + maxChars).replace(/^[\uDC00-\uDFFF]|[\uD800-\uDBFF]$/g, "");
  return `${start > 0 ? "…" : ""}${part}… [clipped: ${size} in all]`;
}

/** `a, b, c and 4 more`. */
export function someOf(names: readonly string[], limit: number): string {
  const more = names.length > limit ? ` and ${names.length - limit} more` : "";
  return names.slice(0, limit).join(", ") + more;
}
