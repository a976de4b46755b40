// What the same work costs on Anthropic, with all five packages and in bare Pi, under the simulated cache.
import {
  conversationFaults,
  inputCost,
  type ModelRequest,
  PACKAGES,
  type PackageName,
  runPi,
  type ScriptedCall,
  type Step,
  testRepo,
} from "../../testkit/index.ts";
import type { Row } from "../measure.ts";

interface Session {
  work: string;
  prompt: string[];
  script: Step[];
}

const MODULES = 8;

function numbered(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join("\n");
}

function moduleText(name: string, functions: number): string {
  return numbered(
    functions,
    (n) => `/** The ${name} charge for tier ${n}, in cents. */
export function ${name}Tier${n}(order: { weight: number; distance: number }): number {
  const base = order.weight * ${n + 3} + order.distance * ${n + 1};
  if (base > ${1000 + n}) {
    return Math.round(base * 0.9);
  }
  return base;
}
`,
  );
}

const thinking = (topic: string): { thinking: string } => ({
  thinking: numbered(4, (n) => `Point ${n} on ${topic}: check who calls it, and what the tests expect of it.`),
});

function longPrompts(): Session {
  const log = (n: number): string =>
    numbered(200, (line) => `${n}.${line} GET /orders/${line * 37} took ${line % 97} ms for customer ${line * 13}`);
  const turns = [...Array(6).keys()];
  return {
    work: "Six long prompts",
    prompt: turns.map((n) => `What stands out in this log?\n${log(n)}`),
    script: turns.map((n) => [thinking(`log ${n}`), `Nothing in log ${n} is slow.`]),
  };
}

/** Five calls for each module, in forms that Pi's own tools take too. */
function toolLoop(): Session {
  const callsFor = (n: number): ScriptedCall[] => [
    { tool: "bash", args: { command: `grep -rn "zone${n}Tier3" src` } },
    { tool: "read", args: { path: `src/zone${n}.ts` } },
    { tool: "edit", args: { path: `src/zone${n}.ts`, edits: [{ oldText: "base > 1003", newText: "base >= 1003" }] } },
    { tool: "write", args: { path: `src/extra${n}.ts`, content: moduleText(`extra${n}`, 6) } },
    { tool: "bash", args: { command: `git status --short && git diff src/zone${n}.ts` } },
  ];
  const calls = [...Array(MODULES).keys()].flatMap(callsFor);
  return {
    work: `A loop of ${calls.length} calls of \`bash\`, \`read\`, \`edit\` and \`write\``,
    prompt: ["Make tier 3 inclusive in every zone, and add the extra charges."],
    script: calls.map((call, n) => [thinking(`step ${n}`), call]),
  };
}

async function requestsOf({ prompt, script }: Session, packages: readonly PackageName[]): Promise<ModelRequest[]> {
  const files = [...Array(MODULES).keys()].map((n) => [`src/zone${n}.ts`, moduleText(`zone${n}`, 15)]);
  const cwd = testRepo(Object.fromEntries(files));
  const { requests, toolResults, stderr } = await runPi({ provider: "anthropic", packages, cwd, prompt, script });
  const faults = [...conversationFaults(requests), ...toolResults.filter((r) => r.isError).map((r) => r.text)];
  if (stderr || faults.length > 0) throw new Error(`The session went wrong: ${stderr}${faults.join("\n")}`);
  return requests;
}

/** Tools are described in their definitions and in the system prompt, which are written once and then read. */
function preambleCost(requests: ModelRequest[]): number {
  const blocks = requests[0]?.wire.blocks ?? [];
  const conversation = blocks.findIndex((block) => block.startsWith('{"role":"user"'));
  const tokens = blocks.slice(0, conversation).join("").length / 4;
  return tokens * (1.25 + 0.1 * (requests.length - 1));
}

/** What the anchors in front of shown lines cost, which is the price of editing by anchor. */
function anchorCost(requests: ModelRequest[]): number {
  const tokensIn = (blocks: string[]): number =>
    (blocks.join("").match(/\d+:[0-9a-f]{3}\|/g) ?? []).join("").length / 4;
  return requests.reduce((sum, { wire: { blocks, cachedBlocks } }) => {
    return sum + 0.1 * tokensIn(blocks.slice(0, cachedBlocks)) + 1.25 * tokensIn(blocks.slice(cachedBlocks));
  }, 0);
}

export default async function* cost(): AsyncIterable<Row> {
  for (const session of [longPrompts(), toolLoop()]) {
    const ours = await requestsOf(session, PACKAGES);
    const bare = await requestsOf(session, []);
    const descriptions = preambleCost(ours) - preambleCost(bare);
    const row = (work: string, ourCost: number): Row => ({
      work: `${session.work}, ${work}`,
      value: ourCost / inputCost(bare),
      detail: `${Math.round(ourCost)} against ${Math.round(inputCost(bare))} input tokens' worth`,
    });
    yield { ...row("apart from the tool descriptions", inputCost(ours) - descriptions), target: { atMost: 1.05 } };
    yield row("with them", inputCost(ours));
    const anchors = anchorCost(ours);
    if (anchors > 0) yield row("apart from them and the anchors", inputCost(ours) - descriptions - anchors);
  }
}
