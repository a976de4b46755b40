import { plainText } from "pi-workbench-core/host/text";
import { citedText, type Finding } from "./finding.ts";

/** Whole lines of the finding's file, and what is to stand in their place. */
export interface ExactFix {
  firstLine: number;
  before: string[];
  after: string[];
}

/** The fix that made its test pass, or else its finder's new text for the cited line. */
export function exactFixOf(finding: Finding): ExactFix | undefined {
  const fix = finding.deleted ? undefined : (provedFix(finding) ?? findersFix(finding));
  if (!fix) return undefined;
  const before = fix.before.join("\n");
  const after = fix.after.join("\n");
  // An excerpt cuts long lines, and a comment cannot carry control characters.
  const isFaithful = !fix.before.some((line) => line.endsWith("…")) && plainText(after) === after;
  return isFaithful && before !== after ? fix : undefined;
}

function findersFix(finding: Finding): ExactFix | undefined {
  if (!finding.replacement) return undefined;
  const after = finding.replacement.replace(/\r?\n$/, "").split(/\r?\n/);
  return { firstLine: finding.line, before: [citedText(finding)], after };
}

function provedFix({ proof, file, excerpt }: Finding): ExactFix | undefined {
  const edits = proof?.test?.fix ?? [];
  const hasPassed = proof?.runs?.some(({ on, result }) => on === "fix" && result === "passed");
  if (!hasPassed || edits.length === 0) return undefined;
  let text = `${excerpt.lines.join("\n")}\n`;
  for (const { path, oldText, newText } of edits) {
    const parts = text.split(oldText.replaceAll("\r\n", "\n"));
    if (path !== file || parts.length !== 2) return undefined;
    text = parts.join(newText.replaceAll("\r\n", "\n"));
  }
  return withoutCommonEnds({
    firstLine: excerpt.firstLine,
    before: [...excerpt.lines],
    after: text.replace(/\n$/, "").split("\n"),
  });
}

// One line always stays, since a suggestion needs a line to stand on.
function withoutCommonEnds({ firstLine, before, after }: ExactFix): ExactFix {
  let skipped = 0;
  while (before.length - skipped > 1 && before[skipped] === after[skipped]) skipped++;
  const rest = { firstLine: firstLine + skipped, before: before.slice(skipped), after: after.slice(skipped) };
  while (rest.before.length > 1 && rest.before.at(-1) === rest.after.at(-1)) {
    rest.before.pop();
    rest.after.pop();
  }
  return rest;
}
