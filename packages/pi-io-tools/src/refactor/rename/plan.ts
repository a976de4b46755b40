import type { Source, Token } from "../../bindings/sources.ts";
import type { FileName } from "../../files/locate.ts";
import { TextDocument } from "../../text/document.ts";
import { applySplices, type Hunk, hunksOf, type Splice } from "../../text/splice.ts";

export interface FileChange {
  source: Source;
  after: TextDocument;
  hunks: Hunk[];
  /** Each renamed token, and its offset in `after`. */
  renamed: Map<Token, number>;
  /** Where the file goes, if it is named for the binding. */
  movedTo?: FileName | undefined;
}

/** The text of each file with `tokens` renamed. */
export function planRename(tokens: ReadonlySet<Token>, name: string, newName: string): FileChange[] {
  const sources = [...new Set([...tokens].map(({ source }) => source))].sort((a, b) => (a.shown < b.shown ? -1 : 1));
  return sources.map((source) => {
    const splices: Splice[] = [];
    const renamed = new Map<Token, number>();
    let shift = 0;
    for (const [offset, halves] of Map.groupBy(source.tokens, (token) => token.offset)) {
      const chosen = halves.filter((token) => tokens.has(token));
      if (chosen.length === 0) continue;
      // Where only one half of `{ name }` is renamed, the other is spelt out.
      const half = chosen.length < halves.length ? chosen[0]?.half : undefined;
      const lead = half === "value" ? `${name}: ` : "";
      const trail = half === "key" ? `: ${name}` : "";
      const text = lead + newName + trail;
      splices.push({ from: offset, to: offset + name.length, text });
      for (const token of chosen) renamed.set(token, offset + shift + lead.length);
      shift += text.length - name.length;
    }
    const before = source.snapshot.document;
    const after = new TextDocument(applySplices(before.text, splices));
    return { source, after, hunks: hunksOf(before, after, splices), renamed };
  });
}
