import { setTimeout as sleep } from "node:timers/promises";
import { runProcess } from "pi-workbench-core/process";
import {
  answerReviewer,
  createSandbox,
  messageText,
  runPi,
  startRpc,
  testRepo,
  timesPaidFor,
  toolResultsOf,
  writeFiles,
} from "../../testkit/index.ts";
import { compare, type Row, timed } from "../measure.ts";
import { cursorMove, searchKeystroke } from "../navigator.ts";
import { REVIEW_LIST } from "../review/navigator.ts";

const PROMPTS = Array.from({ length: 8 }, (_, index) => `Task ${index + 1}`);

const FIRST_TOKEN_MS = 2000;

export default async function* review(): AsyncIterable<Row> {
  yield await cacheWrites("medium");
  yield await cacheWrites("high");
  yield await followUp();
  yield await cursorMove(REVIEW_LIST);
  yield searchKeystroke(REVIEW_LIST);
  yield* children();
}

async function followUp(): Promise<Row> {
  const cwd = testRepo();
  const step = (index: number): string[] => [
    `export function step${index}(order, limit) {`,
    `  const total = order.lines.length * ${index};`,
    "  if (total > limit) return limit;",
    "  return total;",
    "}",
  ];
  const lines = Array.from({ length: 400 }, (_, index) => step(index)).flat();
  const write = (): void =>
    writeFiles(cwd, { "a.js": `${lines.slice(0, 1000).join("\n")}\n`, "b.js": `${lines.slice(1000).join("\n")}\n` });
  let findings = [102, 402, 802].map((line) => ({ file: "a.js", line }));
  const sandbox = await createSandbox({ cwd, script: (request) => answerReviewer(request, { findings }) });
  const tokensOf = async (prompt: string): Promise<{ tokens: number; agents: number }> => {
    const { code } = await runPi({ sandbox, packages: ["pi-review"], prompt });
    if (code !== 1) throw new Error(`The review exited ${code}.`);
    const requests = sandbox.requests.splice(0);
    const tokens = requests.reduce(
      (sum, { wire }) => sum + wire.tokens.read + wire.tokens.written + wire.tokens.plain,
      0,
    );
    return { tokens, agents: requests.length };
  };
  write();
  await tokensOf("/code-review medium");
  for (let line = 1500; line < 1510; line++) lines[line] += " // edited";
  write();
  // The three stay open, so each is checked again.
  findings = [];
  const ours = await tokensOf("/code-review medium");
  const full = await tokensOf("/code-review medium --full");
  return {
    work: "Tokens sent to review a 10-line follow-up to a 2,000-line change with 3 open findings, against `--full`, at `medium`",
    value: ours.tokens / full.tokens,
    target: { atMost: 0.15 },
    detail: `${ours.tokens} tokens by ${ours.agents} agents, against ${full.tokens} by ${full.agents}`,
  };
}

async function cacheWrites(effort: string): Promise<Row> {
  const cwd = testRepo();
  const lines = Array.from({ length: 1200 }, (_, index) => `export const value${index} = ${index} + offset;`);
  writeFiles(cwd, { "values.js": `${lines.join("\n")}\n` });
  const findings = [100, 400, 800].map((line) => ({ file: "values.js", line }));
  const { requests, code } = await runPi({
    cwd,
    provider: "anthropic",
    packages: ["pi-review"],
    prompt: `/code-review ${effort}`,
    // What a request writes can be read only once its answer has begun.
    script: (request) => sleep(FIRST_TOKEN_MS, answerReviewer(request, { findings })),
  });
  if (code !== 1) throw new Error(`The review exited ${code}.`);
  const total = (kind: "read" | "written"): number => requests.reduce((sum, { wire }) => sum + wire.tokens[kind], 0);
  return {
    work: `Times that a diff is written to Anthropic's cache at \`${effort}\`, by finders and verifiers together`,
    value: timesPaidFor(requests, "value1199 ="),
    unit: "times",
    target: { atMost: 1.3 },
    detail: `${requests.length} agents wrote ${total("written")} tokens in all, and read ${total("read")}`,
  };
}

async function* children(): AsyncIterable<Row> {
  const sandbox = await createSandbox({
    script: ({ messages }) =>
      messageText(messages.at(-1)) === "go"
        ? { tool: "subagent", args: { mode: "parallel", prompts: PROMPTS } }
        : "done",
  });
  // The parent is already running, as it is for a user. Its own two requests are counted against us.
  const parent = await startRpc({ sandbox, packages: ["pi-review"] });
  const ours = timed(async () => {
    const [result] = toolResultsOf(await parent.prompt("go"));
    if (!result?.text.startsWith("8 of 8")) throw new Error(`The children did not all answer: ${result?.text}`);
  });
  // Started as children are, each in a session of its own: Linux shares a busy processor out by session.
  const { host, cwd, env } = sandbox;
  const bare = [host.cli, "--mode", "json", "--no-session", "-p"];
  const baseline = timed(async () => {
    const runs = await Promise.all(PROMPTS.map((prompt) => runProcess(host.node, [...bare, prompt], { cwd, env })));
    if (runs.some(({ stdout }) => !stdout.includes('"text":"done"'))) throw new Error("A bare Pi gave no answer.");
  });
  const work =
    "Eight children through `subagent`, against eight bare `pi --mode json -p --no-session` with no extension";
  yield await compare({ work, ours, baseline, atMost: 1.2, pairs: 9 });
  await parent.close();
}
