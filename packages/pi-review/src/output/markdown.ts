import { oneLine, plainText } from "pi-workbench-core/host/text";
import type { Finding } from "../findings/finding.ts";
import { details, labels } from "./summary.ts";

const MAX_FIELD_CHARACTERS = 3000;

/** A finding as a comment on a pull request. */
export function commentText(finding: Finding): string {
  const { title, file, line } = finding;
  return [
    `**${inert(oneLine(title, 300))}** (${labels(finding).join(", ")})`,
    codeSpan(oneLine(`${file}:${line}`)),
    ...details(finding).map(([label, text]) => {
      const shown = text.length > MAX_FIELD_CHARACTERS ? `${text.slice(0, MAX_FIELD_CHARACTERS)}…` : text;
      return /\n/.test(shown.trim())
        ? `**${label}:**\n${codeBlock(shown.trim())}`
        : `**${label}:** ${inert(shown.trim())}`;
    }),
  ].join("\n\n");
}

/** One line of a model's text that can notify nobody, load no image and hide nothing. Its code spans stay. */
export function inert(text: string): string {
  return oneLine(text)
    .split(/((?<!`)`[^`]+`(?!`))/)
    .map((part, index) => (index % 2 ? part : part.replace(/[\\`*_[\]<>&~]/g, "\\$&").replaceAll("@", "@\u200b")))
    .join("");
}

function codeSpan(text: string): string {
  const fence = "`".repeat(longestBackticks(text) + 1);
  return fence.length > 1 ? `${fence} ${text} ${fence}` : `\`${text}\``;
}

function codeBlock(text: string): string {
  const fence = "`".repeat(Math.max(3, longestBackticks(text) + 1));
  return `${fence}\n${plainText(text)}\n${fence}`;
}

function longestBackticks(text: string): number {
  return Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
}
