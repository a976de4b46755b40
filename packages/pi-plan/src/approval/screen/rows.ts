import { type Colours, diffLines, markdownLines, wrap } from "pi-workbench-core/ui";
import type { Passage } from "./passages.ts";
import type { ScreenContent, ScreenState } from "./state.ts";

export interface Row {
  text: string;
  /** Absent between passages, and among the changes. */
  passage?: Passage;
}

export function layOut(page: ScreenState["page"], content: ScreenContent, width: number, theme: Colours): Row[] {
  if (page === "changes") {
    const { changes } = content;
    const lines = changes
      ? diffLines(changes.slice(changes.indexOf("@@")), width)
      : ["Nothing differs from the last revision, or this is the first."];
    return lines.map((text) => ({ text }));
  }
  return content.passages.flatMap((passage, index) => {
    const lines = markdownLines(passage.markdown, width);
    if (passage.isFormer) lines.unshift(theme.fg("warning", "No longer in the plan:"));
    const comment = content.comments.get(passage.markdown)?.split("\n") ?? [];
    for (const line of comment) lines.push(...wrap({ text: `» ${line}`, colour: "warning" }, width, theme));
    const rows: Row[] = lines.map((text) => ({ text, passage }));
    return index === 0 || passage.continuesList ? rows : [{ text: "" }, ...rows];
  });
}
