import { structuredPatch } from "diff";
import type { Line } from "pi-workbench-core/ui";
import type { Change, FileChange } from "./change.ts";

const COLOURS = { "+": "toolDiffAdded", "-": "toolDiffRemoved", " ": "toolDiffContext" } as const;

/** A change as the user is asked about it: what to know, then each file's numbered hunks. */
export function describeChange({ notes, files }: Change): Line[] {
  const warnings = notes.map((text): Line => ({ text, colour: "warning" }));
  return [...warnings, ...files.flatMap(describeFile)];
}

function describeFile({ path, before, after }: FileChange): Line[] {
  const { hunks } = structuredPatch(path, path, before, after, undefined, undefined, { context: 2 });
  const rows = hunks.flatMap(({ oldStart, newStart, lines }, index): Line[] => {
    let oldLine = oldStart;
    let newLine = newStart;
    const numbered = lines.flatMap((line): Line[] => {
      const sign = line.charAt(0);
      if (sign !== "+" && sign !== "-" && sign !== " ") return [];
      const number = String(sign === "-" ? oldLine : newLine).padStart(4);
      oldLine += Number(sign !== "+");
      newLine += Number(sign !== "-");
      const code = line.slice(1).replace(/^\uFEFF|\r$/g, "");
      return [{ text: `${sign}${number} ${code}`, colour: COLOURS[sign] }];
    });
    return index > 0 ? [{ text: "     …", colour: "dim" }, ...numbered] : numbered;
  });
  return [{ text: path, colour: "accent" }, ...rows];
}
