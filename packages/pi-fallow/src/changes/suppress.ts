import { countOf } from "pi-workbench-core/host";
import { objects, text } from "../reports/json.ts";
import type { Entry, Place } from "../reports/model.ts";
import { type Change, type FileChange, readText } from "./change.ts";
import { BLOCK, delimitersAbove } from "./comments.ts";
import { Lines } from "./lines.ts";

/** One of Fallow's comments. Without a line, it covers its whole file. */
interface Suppression extends Place {
  rule: string;
}

const COMMENT = /fallow-ignore-(next-line|file) ([\w/:-]+)/;
/** Where Fallow offers a comment that is wider than needed, or one that it then does not honour. */
const SCOPES: Readonly<Record<string, string>> = { "tainted-sink": "next-line", "duplicate-export": "file" };
const OUR_DIRECTIVE = /^(.*fallow-ignore-next-line )([\w/:, -]*?)(?: -- (.*?))?(\s*(?:\*\/.*|-->)?\s*)$/;
const OTHER_DIRECTIVE = /^\s*\/[/*]\s*(?:\S+-(?:disable|ignore)\b|@ts-expect-error|(?:istanbul|[cv]8) ignore)/;

/** Empty for a finding that no comment can silence, such as an unused dependency. */
export function suppressionsFor({ type, raw, places, relation }: Entry): Suppression[] {
  const comments = objects(raw.actions).map(({ comment }) => COMMENT.exec(text(comment)));
  const [, offered, rule] = comments.find(Boolean) ?? [];
  if (!rule) return [];
  const isWholeFile = (SCOPES[type] ?? offered) === "file";
  // What is left of a set of copies would be reported as a set of its own.
  const isSet = relation === "copies" || type === "duplicate-export";
  return (isSet ? places : places.slice(0, 1))
    .filter(({ line }) => isWholeFile || line)
    .map(({ path, line }) => ({ path, line: isWholeFile ? undefined : line, rule }));
}

export function planSuppression(root: string, entries: readonly Entry[], reason: string): Change {
  const byFile = Map.groupBy(entries.flatMap(suppressionsFor), ({ path }) => path);
  // The reason must not end the comment that holds it.
  const safeReason = reason.replace(/[\p{Cc}\u2028\u2029]+/gu, " ").replace(/\*\/|--!?>/g, " ");
  const files = [...byFile].map(([path, wanted]) => suppressIn(path, readText(root, path), wanted, safeReason.trim()));
  const left = entries.filter((entry) => suppressionsFor(entry).length === 0).length;
  const notes = left > 0 ? [`Left out, as no comment can silence them: ${countOf(left, "finding")}.`] : [];
  return { title: `Suppress ${countOf(entries.length - left, "finding")}`, root, files, notes };
}

function suppressIn(path: string, before: string, wanted: Suppression[], reason: string): FileChange {
  const lines = new Lines(before);
  const byLine = [...Map.groupBy(wanted, ({ line }) => line ?? 0)].sort(([a], [b]) => b - a);
  for (const [line, suppressions] of byLine) {
    const rules = [...new Set(suppressions.map(({ rule }) => rule))];
    const target = line || firstFreeLine(lines);
    const delimiters = delimitersAbove(path, before, target);
    if (!delimiters)
      throw new Error(
        `No comment is safe above ${path}:${target}, which is in a string, a tag, running text or data. Press E to edit it.`,
      );
    const directive = `fallow-ignore-${line ? "next-line" : "file"} ${withReason(rules, [reason])}`;
    if (!line || !shareLineAbove(lines, line, { rules, reason, directive }))
      lines.insertAbove(target, delimiters.join(directive));
  }
  return { path, before, after: lines.toString() };
}

function withReason(rules: string[], reasons: (string | undefined)[]): string {
  const given = [...new Set(reasons.filter(Boolean))];
  return given.length > 0 ? `${rules.join(", ")} -- ${given.join("; ")}` : rules.join(", ");
}

/** A directive counts only on the very line above, so a new line would cut off one that is there already. */
function shareLineAbove(
  lines: Lines,
  line: number,
  { rules, reason, directive }: { rules: string[]; reason: string; directive: string },
): boolean {
  const above = lines.at(line - 1);
  const [, start, listed = "", earlierReason, end] = OUR_DIRECTIVE.exec(above) ?? [];
  if (start) {
    const all = new Set([...listed.split(/[, ]+/).filter(Boolean), ...rules]);
    lines.replace(line - 1, start + withReason([...all], [earlierReason, reason]) + end);
    return true;
  }
  if (!OTHER_DIRECTIVE.test(above)) return false;
  const indent = above.slice(0, above.search(/\S/));
  lines.replace(line - 1, `${indent}${BLOCK.join(directive)} ${above.trimStart()}`);
  return true;
}

// These mean something only on a file's first line.
function firstFreeLine(lines: Lines): number {
  return /^(?:#!|---$|@charset|<!doctype)/i.test(lines.at(1)) ? 2 : 1;
}
