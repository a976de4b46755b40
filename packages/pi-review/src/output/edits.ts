// What is said of the agent's edits.
import { countOf } from "pi-workbench-core/host/text";
import type { Edits, IrreversibleEdit } from "../findings/report.ts";
import { applyCommand } from "../store/files.ts";
import { present } from "./summary.ts";

export function editsSentence(edits: Edits): string {
  const { uncovered = [] } = edits;
  const gap = uncovered.length > 0 ? ` No check covers ${uncovered.join(", ")}, so those edits are unverified.` : "";
  return resultSentence(edits) + gap;
}

function resultSentence({ result, command, failure, runs, restored, irreversible = [] }: Edits): string {
  const all = irreversible.length > 0 ? "all that could be" : "all the edits";
  switch (result) {
    case "unchanged":
      return "No file was changed, as far as git can see.";
    case "unchecked":
      return `The edits were kept, but nothing verified them: ${failure?.summary ?? "no check was found. Set verifyCommand in review/settings.json"}.`;
    case "passed":
      return `The edits were kept: ${command} passed.`;
    case "partly-restored":
      return `${failure?.summary}, so the edits to blame were undone. The rest pass together (${countOf(runs, "run")}).`;
    case "restored":
      if (restored.length === 1 && irreversible.length === 0) return `${failure?.summary}, so the edit was undone.`;
      return `${failure?.summary}, and no set of the edits was found to pass together, so ${all} were undone.`;
    case "failed-beforehand":
      return irreversible.length > 0
        ? `${command} fails even with every edit undone that could be.`
        : `${command} already fails without the edits, so it cannot vouch for them. All were undone.`;
    case "interrupted":
      return `${command} was cancelled before it had passed, so ${all} were undone.`;
  }
}

export function waysBack({ undo, patch, notRemembered }: Edits, root: string): string[] {
  if (notRemembered) {
    return present([
      `/findings cannot remember these edits: ${notRemembered}`,
      undo && `To undo the kept edits: ${applyCommand(root, undo)}`,
      patch && `To have the undone edits back: ${applyCommand(root, patch)}`,
    ]);
  }
  const ways = present([
    undo && "/findings undo takes back the kept edits.",
    patch && "/findings redo brings back the undone ones.",
  ]);
  return ways.length > 0 ? [ways.join(" ")] : [];
}

const IRREVERSIBLE_REASONS: Record<IrreversibleEdit["reason"], string> = {
  "changed-by-user": "you changed the same lines meanwhile, so what you did stands",
  "too-large": "untracked, and too large for the snapshot",
  unwatched: "ignored, or part of another repository",
  "name-not-utf8": "its name is not UTF-8",
};

/** What became of each edited file, under headings. `shown` spells a path for the reader. */
export function editedFiles(edits: Edits, shown: (path: string) => string): Record<string, string[]> {
  const { kept, restored, deleted = [], irreversible = [], rescued = [] } = edits;
  const isDeleted = (path: string): boolean => deleted.includes(path);
  return {
    Restored: restored.filter((path) => !isDeleted(path)).map(shown),
    "Deleted, as the agent had created them": restored.filter(isDeleted).map(shown),
    Kept: kept.map((path) => (isDeleted(path) ? `the deletion of ${shown(path)}` : shown(path))),
    "Edited by the agent, and cannot be undone": irreversible.map(
      ({ path, reason, copy }) =>
        `${shown(path)} (${IRREVERSIBLE_REASONS[reason]})${copy ? `; its earlier text is in ${copy}` : ""}`,
    ),
    "Changed by something else meanwhile, and saved": rescued.map(({ path, copy }) => `${shown(path)} as ${copy}`),
  };
}
