import { basename, dirname, join } from "node:path";
import { git } from "../../testkit/index.ts";
import { startAgent } from "../agent.ts";
import type { Row } from "../measure.ts";
import { OPTIONS } from "../options.ts";
import { filesOf, type Project, textOf } from "../projects/project.ts";
import { Random } from "../random.ts";
import { isCallable, type ServerSymbol } from "./symbols.ts";

const EDITS = 100;
const SYNTAX_ERROR = /^(?!\d+:[0-9a-f]{3}\|).*syntax error/im;

/** Changes to a whole function that leave a file's syntax valid. */
const CHANGES: ((source: string) => string)[] = [
  () => "",
  (source) => `${source}\n\n${source}`,
  (source) => `/* A note, with a stray } in it. */\n${source}`,
  (source) => source.replace(/\}\s*$/, "  ; if (1 < 2) { }\n}"),
];

/** Edits functions that the server has found, and writes a copy of each source file as a new one. */
export async function falseSyntaxErrorRow(project: Project, symbols: readonly ServerSymbol[]): Promise<Row> {
  const { cwd, title } = project;
  const agent = await startAgent(cwd, { errorCheck: { enabled: false } });
  const random = new Random();
  const complains = async (tool: string, args: object): Promise<boolean> => {
    const { text, isError } = await agent.call(tool, args);
    git(cwd, "checkout", "--", ".");
    git(cwd, "clean", "-fd");
    if (isError && !SYNTAX_ERROR.test(text)) throw new Error(`A valid ${tool} was refused: ${text}`);
    return SYNTAX_ERROR.test(text);
  };

  const functions = symbols
    .filter(isCallable)
    .map(({ path, first, last }) => {
      const text = textOf(project, path).replaceAll("\r", "");
      const source = text
        .split("\n")
        .slice(first - 1, last)
        .join("\n");
      return { path, source, isUnique: text.indexOf(source) === text.lastIndexOf(source) };
    })
    .filter(({ source, isUnique }) => isUnique && source.includes("\n") && source.endsWith("}"));
  const editOf = (change: (source: string) => string): object => {
    const { path, source } = random.pick(functions);
    return { path, edits: [{ oldText: source, newText: change(source) }] };
  };
  if (
    !(await complains(
      "edit",
      editOf((source) => source.slice(0, -1)),
    ))
  ) {
    throw new Error(`A missing brace passed in ${title}, so a count of zero would mean nothing.`);
  }

  const edits = Array.from({ length: OPTIONS.trials ?? EDITS }, () => editOf(random.pick(CHANGES)));
  const writes = filesOf(cwd, project.sources).map((path) => ({
    path: join(dirname(path), `copy_${basename(path)}`),
    content: textOf(project, path),
  }));
  let falseErrors = 0;
  for (const [tool, calls] of Object.entries({ edit: edits, write: writes })) {
    for (const args of calls) {
      if (!(await complains(tool, args))) continue;
      falseErrors++;
      console.error(`FALSE SYNTAX ERROR ${title}: ${tool} ${JSON.stringify(args).slice(0, 400)}`);
    }
  }
  await agent.close();
  return {
    work: `False syntax errors in ${title}`,
    value: falseErrors,
    unit: "errors",
    target: { atMost: 0 },
    detail: `in ${edits.length} edits and ${writes.length} new files`,
  };
}
