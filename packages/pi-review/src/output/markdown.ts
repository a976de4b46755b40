import { extname } from "node:path";
import { oneLine, plainText } from "pi-workbench-core/host/text";
import type { Finding } from "../findings/finding.ts";
import { failureOf, type Proof, RUN_PLACES } from "../findings/proof.ts";
import { details, labels } from "./summary.ts";

const MAX_FIELD_CHARACTERS = 3000;
const MAX_TEST_FILES = 4;

/** A finding as a comment on a pull request. */
export function commentText(finding: Finding): string {
  const { title, file, line, proof } = finding;
  return [
    `**${inert(oneLine(title, 300))}** (${labels(finding).join(", ")})`,
    codeSpan(oneLine(`${file}:${line}`)),
    ...details(finding).map(([label, text]) => {
      const shown = bounded(text);
      return /\n/.test(shown.trim())
        ? `**${label}:**\n${codeBlock(shown.trim())}`
        : `**${label}:** ${inert(shown.trim())}`;
    }),
    ...(proof?.status === "reproduced" ? proofMarkdown(proof, bounded) : []),
  ].join("\n\n");
}

/** The test, how it failed, and what each run gave, as paragraphs. */
export function proofMarkdown(proof: Proof, cut: (text: string) => string = String): string[] {
  const { test, runs = [] } = proof;
  if (!test) return [];
  const files = test.files.slice(0, MAX_TEST_FILES).map(({ path, content }) => {
    const language = extname(path).replace(/\W/g, "");
    return `**Test** ${codeSpan(oneLine(path))}\n${codeBlock(cut(content.trimEnd()), language)}`;
  });
  if (test.files.length > MAX_TEST_FILES)
    files.push(`The report holds ${test.files.length - MAX_TEST_FILES} more of its files.`);
  const edits = (test.fix ?? []).flatMap(({ path, oldText, newText }) => [
    path,
    signed("-", oldText),
    signed("+", newText),
  ]);
  const output = failureOf(proof).slice(-MAX_FIELD_CHARACTERS);
  return [
    ...files,
    `**Run on the change**\n${codeBlock(`$ ${cut(test.command)}\n${output}`.trimEnd())}`,
    ...(edits.length > 0 ? [`**The verifier's fix**\n${codeBlock(cut(edits.join("\n")), "diff")}`] : []),
    runs
      .map(({ on, result }, index) => `${index === 1 ? "Again" : RUN_PLACES[on]}: ${result.replace("-", " ")}.`)
      .join(" "),
  ];
}

function signed(sign: string, text: string): string {
  return text.trimEnd().replace(/^/gm, sign);
}

function bounded(text: string): string {
  return text.length > MAX_FIELD_CHARACTERS ? `${text.slice(0, MAX_FIELD_CHARACTERS)}…` : text;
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

export function codeBlock(text: string, language = ""): string {
  const fence = "`".repeat(Math.max(3, longestBackticks(text) + 1));
  return `${fence}${language}\n${plainText(text)}\n${fence}`;
}

function longestBackticks(text: string): number {
  return Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
}
