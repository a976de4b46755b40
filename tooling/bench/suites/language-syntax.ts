import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { REPO_ROOT } from "../../testkit/index.ts";
import { rangeRow } from "../languages/ranges.ts";
import { SUBJECTS } from "../languages/subjects.ts";
import { serverSymbols } from "../languages/symbols.ts";
import { falseSyntaxErrorRow } from "../languages/valid-edits.ts";
import type { Row } from "../measure.ts";
import { chosen } from "../options.ts";

function megabytesOfGrammar(language: string): number {
  const folder = join(REPO_ROOT, "node_modules/@ast-grep", `lang-${language}`);
  return Number.parseInt(execFileSync("du", ["--summarize", "--bytes", folder], { encoding: "utf8" }), 10) / 1e6;
}

function grammarSizeRow(): Row {
  const sizes = SUBJECTS.map(({ language }) => ({ language, megabytes: megabytesOfGrammar(language) }));
  return {
    work: "Installed size that the five grammars add",
    value: sizes.reduce((sum, { megabytes }) => sum + megabytes, 0),
    unit: "MB",
    target: { atMost: 65 },
    detail: sizes.map(({ language, megabytes }) => `${language} ${megabytes.toFixed(1)}`).join(", "),
  };
}

export default async function* languageSyntax(): AsyncIterable<Row> {
  yield grammarSizeRow();
  for (const subject of chosen(SUBJECTS)) {
    const project = subject.create();
    const symbols = await serverSymbols(project, subject);
    yield rangeRow(project, symbols);
    yield falseSyntaxErrorRow(project, symbols);
  }
}
