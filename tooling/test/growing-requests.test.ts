import { appendFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import {
  answerReviewer,
  commitFiles,
  conversationFaults,
  messageText,
  PACKAGES,
  PROVIDERS,
  reviewerOf,
  startRpc,
  testRepo,
} from "../testkit/index.ts";

// Set these to look further than the suite does.
const SEED = Number(process.env.PI_WORKBENCH_SEED ?? 1);
const RUNS = Number(process.env.PI_WORKBENCH_RUNS ?? 2);
const CHILD_TASK = "Look around, child.";

/** Each is given a number that no other call of the run has. */
const CALLS = {
  read: () => ({ tool: "read", args: { path: "cart.js" } }),
  grep: () => ({ tool: "grep", args: { pattern: "total" } }),
  edit: (n) => ({
    tool: "edit",
    args: { path: "cart.js", edits: [{ oldText: "// end", newText: `// ${n}\n// end` }] },
  }),
  create: (n) => ({ tool: "write", args: { path: `note-${n}.md`, content: `Note ${n}.\n`.repeat(40) } }),
  overwrite: (n) => ({ tool: "write", args: { path: "notes.md", content: `Version ${n}.\n` } }),
  failedWrite: () => ({ tool: "write", args: { path: "cart.js/inside", content: "text" } }),
  commit: (n) => ({ tool: "bash", args: { command: `git commit -q --allow-empty -am "Step ${n}"` } }),
  longOutput: () => ({ tool: "bash", args: { command: "seq 4000; echo 'Error: late'; exit 1" } }),
  state: () => ({ tool: "repo_state", args: { depth: "quick" } }),
};
const writePlan = (n) => ({ tool: "write_plan", args: { title: "Tidy", content: `1. Do step ${n}.` } });
const subagent = () => ({ tool: "subagent", args: { mode: "single", prompts: [CHILD_TASK] } });

const reply = fc.record({
  thinks: fc.boolean(),
  speaks: fc.boolean(),
  calls: fc.array(fc.constantFrom(...Object.keys(CALLS)), { minLength: 1, maxLength: 2 }),
});
const plain = (kind, weight) => ({ weight, arbitrary: fc.constant({ kind }) });
const action = fc.oneof(
  { weight: 10, arbitrary: fc.record({ kind: fc.constant("prompt"), replies: fc.array(reply, { maxLength: 3 }) }) },
  ...Object.entries({ plan: 4, approve: 2, togglePlan: 1, compact: 2, review: 1, fix: 1, delegate: 1 }).map(
    ([kind, weight]) => plain(kind, weight),
  ),
  ...["userEdits", "userCommits", "reopen"].map((kind) => plain(kind, 2)),
);

const prompt = (...calls) => ({
  kind: "prompt",
  replies: calls.map((call, index) => ({ thinks: index % 2 === 0, speaks: false, calls: [call] })),
});
const kinds = (text) => text.split(" ").map((kind) => ({ kind }));
/** Each kind of action, with a plan revised after a compaction, so that no seed leaves one out. */
const TOUR = [
  prompt("create", "overwrite", "commit", "edit"),
  ...kinds("userCommits fix reopen"),
  prompt("read"),
  ...kinds("plan compact"),
  prompt("grep"),
  ...kinds("plan userEdits reopen plan approve"),
  prompt("overwrite"),
  ...kinds("reopen"),
  prompt(),
  ...kinds("compact"),
  prompt("state", "create"),
  ...kinds("togglePlan delegate togglePlan"),
];

const isChild = (request) =>
  reviewerOf(request) !== undefined ||
  request.messages.some((message) => message.role === "user" && messageText(message).includes(CHILD_TASK));

/** A user and a model in one Pi. `play` gives the requests between one compaction or change of mode and the next. */
async function startPlayer(provider) {
  const cwd = testRepo({ "cart.js": "export const total = 1;\n// end\n", "todo.md": "# To do\n" });
  let steps = [];
  let count = 0;
  let items = 0;
  const script = (request) => {
    if (isChild(request)) return answerReviewer(request, { findings: [{ file: "todo.md", line: items + 1 }] });
    return steps.shift() ?? [{ thinking: `Finishing ${count++}.` }, "Done."];
  };
  const settings = { compaction: { keepRecentTokens: 1 } };
  const pi = await startRpc({ provider, packages: PACKAGES, cwd, script, settings });
  const command = async (message) => expect(await pi.send(message)).toMatchObject({ success: true });

  async function play(actions) {
    await command({ type: "new_session" });
    const stretches = [];
    let from = pi.requests.length;
    let prompts = 0;
    let mode = "working";
    let canCompact = false;
    const endStretch = () => {
      stretches.push({ prompts, requests: pi.requests.slice(from).filter((request) => !isChild(request)) });
      from = pi.requests.length;
      prompts = 0;
    };
    const ask = async (message, replies = []) => {
      steps = replies;
      prompts++;
      canCompact = true;
      const start = pi.events.length;
      await pi.prompt(message);
      await pi.waitFor((event) => event.type === "agent_settled", start);
      expect(steps).toEqual([]);
    };
    const moves = {
      prompt: ({ replies }) =>
        ask(
          `Task ${count++}.`,
          replies.map(({ thinks, speaks, calls }) => [
            ...(thinks ? [{ thinking: `Thought ${count++}.` }] : []),
            ...(speaks ? ["On it."] : []),
            ...calls.map((name) => CALLS[name](count++)),
          ]),
        ),
      delegate: () => ask("Delegate.", [[{ thinking: "A child can look." }, subagent()]]),
      togglePlan: async () => {
        endStretch();
        await pi.prompt("/plan");
        mode = mode === "working" ? "planning" : "working";
      },
      plan: async () => {
        if (mode === "working") await moves.togglePlan();
        await ask("Write or revise the plan.", [[{ thinking: "Planning." }, writePlan(count++)]]);
        mode = "planned";
      },
      approve: async () => {
        if (mode !== "planned") return;
        endStretch();
        await ask("/plan-approve current");
        mode = "working";
      },
      compact: async () => {
        if (!canCompact) return;
        endStretch();
        await command({ type: "compact" });
        from = pi.requests.length;
        canCompact = false;
      },
      review: async () => {
        moves.userEdits();
        const before = pi.requests.length;
        await pi.prompt("/code-review low");
        expect(pi.requests.slice(before).some(reviewerOf)).toBe(true);
      },
      fix: async () => {
        if (mode !== "working") return;
        moves.userEdits();
        const edits = [{ oldText: "# To do", newText: "# To do, reviewed" }];
        await ask("/code-review low --fix", [
          [{ thinking: "Fixing." }, { tool: "edit", args: { path: "todo.md", edits } }],
        ]);
      },
      reopen: async () => {
        // Pi stores a session only once the model has answered.
        if (!canCompact) return;
        const { data } = await pi.send({ type: "get_state" });
        await command({ type: "switch_session", sessionPath: data.sessionFile });
      },
      userEdits: () => appendFileSync(join(cwd, "todo.md"), `Item ${++items}.\n`),
      userCommits: () => commitFiles(cwd, { [`by-user-${count++}.md`]: "Text.\n" }),
    };
    for (const next of [...actions, prompt()]) await moves[next.kind](next);
    endStretch();
    return stretches;
  }
  return { pi, play };
}

it.each(PROVIDERS)("on %s, each request begins with the one before it, and no reasoning is lost", async (provider) => {
  const { pi, play } = await startPlayer(provider);
  const property = fc.asyncProperty(fc.array(action, { minLength: 6, maxLength: 12 }), async (actions) => {
    for (const { requests, prompts } of await play(actions)) {
      expect(conversationFaults(requests)).toEqual([]);
      expect(requests.length).toBeGreaterThanOrEqual(prompts);
      const charged = requests.filter(({ wire }) => wire.charged);
      expect(charged).toHaveLength(provider === "github-copilot" ? prompts : 0);
    }
  });
  const seed = SEED + PROVIDERS.indexOf(provider);
  await fc.assert(property, { seed, numRuns: RUNS + 1, examples: [[TOUR]], endOnFailure: true });

  const children = pi.requests.filter(isChild);
  expect(children.flatMap(({ wire }) => wire.refusal ?? [])).toEqual([]);
  expect(JSON.stringify(children)).not.toContain("[iter]");
  const { code, stderr, events } = await pi.close();
  const errors = events.filter(({ type }) => type === "extension_error");
  expect({ code, stderr, errors }).toEqual({ code: 0, stderr: "", errors: [] });
});
