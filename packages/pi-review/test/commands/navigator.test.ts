import {
  answerReviewer,
  commitFiles,
  createSandbox,
  git,
  messageText,
  needs,
  reviewerOf,
  startTerminal,
  submitVerdict,
  testRepo,
  waitUntil,
} from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { configure, read, turnOf } from "../helpers.ts";
import { mockGitHub } from "../mock-github.ts";

const LINES = Array.from({ length: 15 }, (_, index) => index + 1);
const SOURCE = LINES.map((line) => `export const price${line} = -${line};\n`).join("");
const FINDINGS = LINES.map((line) => ({
  file: "src/prices.js",
  line,
  title: `Price ${line} is negative`,
  severity: ["critical", "high", "medium"][line - 1] ?? "low",
}));
const TEST = {
  files: [{ path: "prices.sh", content: "! grep price1.=.- src/prices.js\n" }],
  command: "sh prices.sh",
};
const FIX = [
  { tool: "write", args: { path: "src/prices.js", content: SOURCE.replaceAll("-", "") } },
  {
    tool: "review_report",
    args: { level: "low", findings: [], outcomes: ["F1", "F3"].map((id) => ({ id, outcome: "fixed" })) },
  },
];

/** The colour in force where `text` first stands on a screen that was taken with its colours. */
function colourOf(screen, text) {
  const before = screen.slice(0, screen.indexOf(text));
  return before.match(/\[[39]\d[\d;]*m/g).at(-1);
}

/** One sandbox, whose reviewers answer only once they are taken out of `held`, and whose agent takes `steps`. */
async function setScene() {
  const cwd = testRepo({ "src/prices.js": "" });
  git(cwd, "checkout", "-b", "feature");
  commitFiles(cwd, { "src/prices.js": SOURCE });
  const gh = await mockGitHub(cwd);
  const held = new Set(["all angles", FINDINGS[1].title]);
  const steps = [];
  const script = async (request) => {
    const reviewer = reviewerOf(request);
    if (!reviewer) return steps.shift();
    await waitUntil(() => !held.has(reviewer.name ?? reviewer.title));
    if (reviewer.role === "finder") return answerReviewer(request, { findings: FINDINGS });
    if (reviewer.title !== FINDINGS[0].title) return submitVerdict("plausible");
    return turnOf(request) === 0 ? { tool: "run_reproduction", args: TEST } : submitVerdict("confirmed", "I ran it.");
  };
  const sandbox = await createSandbox({ cwd, env: gh.env, script });
  const open = (columns, rows) => startTerminal({ sandbox, packages: ["pi-review"], columns, rows });
  return { open, held, steps, posted: gh.reviews };
}

async function reviewOnSmallScreen(terminal, { held }) {
  await terminal.type("/code-review low mai");
  await terminal.waitFor(/→ main +branch/);
  await terminal.press("Tab");
  await terminal.waitFor("/code-review low main");
  await terminal.type(" sr");
  await terminal.waitFor("→ src/");
  await terminal.press("Tab");
  await terminal.waitFor((screen) => screen.includes("/code-review low main src/") && !screen.includes("→"));
  await terminal.press("Enter");
  await terminal.waitFor(/all angles: thinking.*Esc cancels · [1-9]\d*s/s);
  await terminal.type("typed meanwhile");
  await terminal.waitFor("typed meanwhile");
  held.delete("all angles");

  const result = await terminal.waitFor(/Review: 15 findings.*\/findings opens them.*typed meanwhile/s);
  expect(result.match(/^ F\d+ +! \w+ +src\/prices.js:\d+ +Price \d+ is negative$/gm)).toHaveLength(15);
  const coloured = await terminal.screen({ colour: true });
  expect(new Set(["F1 ", "F3 ", "F4 "].map((id) => colourOf(coloured, id))).size).toBe(3);
  await terminal.close();
}

async function proveAndExpand(terminal, { held }) {
  await terminal.submit("/code-review low main src/ --prove");
  await terminal.waitFor(/tokens, \$.*reproduced: Price 1 is negative/s);
  held.clear();
  await terminal.waitFor("Findings on feature");
  await terminal.press("Enter");
  await terminal.waitFor(/Verifier \(confirmed\): I ran it.*Proof: reproduced.*\$ sh prices.sh.*price1 = -1/s);
  const coloured = await terminal.screen({ colour: true });
  expect(colourOf(coloured, "const")).not.toBe(colourOf(coloured, " price1 ="));
  await terminal.press("Enter", "t");
  await terminal.waitFor(/Findings on feature.*Kept prices.sh/s);
  expect(read(terminal.cwd, "prices.sh")).toBe(TEST.files[0].content);
}

async function filterDismissAndReopen(terminal) {
  await terminal.press("v");
  await terminal.waitFor(/ 1\/1 .*0 selected · critical/s);
  await terminal.press("x", "/");
  await terminal.type("js:14");
  await terminal.waitFor(/ 1\/1 .*› .*F14/s);
  await terminal.press("Enter", "d");
  await terminal.waitFor("Why dismiss F14");
  await terminal.press("Enter");
  await terminal.waitFor(/Findings on feature.*Dismissed F14/s);
  await terminal.press("i");
  await terminal.waitFor(/Dismissed +│.*› .*F14/s);
  await terminal.press("r");
  await terminal.waitFor("Reopened F14");
  await closeNavigator(terminal);
}

async function closeNavigator(terminal) {
  await terminal.press("q");
  await terminal.waitFor((screen) => !screen.includes("Findings on feature"));
}

async function actOnSelection(terminal, { steps, posted }) {
  const pressForFirstAndThird = async (key) => {
    await terminal.submit("/findings");
    await terminal.waitFor("Findings on feature");
    await terminal.press("s", "Down", "Down", "s", key);
  };
  const lastTask = () => messageText(terminal.requests.at(-1).messages.findLast(({ role }) => role === "user"));

  await pressForFirstAndThird("C");
  await terminal.waitFor("Post 2 findings to the pull request?");
  await terminal.press("Enter");
  await terminal.waitFor("2 inline comments");
  expect(posted[0].comments.map(({ line }) => line)).toEqual([1, 3]);

  steps.push(...FIX);
  await pressForFirstAndThird("F");
  await terminal.waitFor(/2 fixed.*true passed.*\/findings undo/s);
  expect(lastTask().match(/^F\d+/gm)).toEqual(["F1", "F3"]);
  expect(read(terminal.cwd, "src/prices.js")).not.toContain("-");

  await pressForFirstAndThird("u");
  await terminal.waitFor("Took back the edits");
  expect(read(terminal.cwd, "src/prices.js")).toBe(SOURCE);

  steps.push("Both are real.");
  await pressForFirstAndThird("a");
  await terminal.waitFor("What do you ask about F1 F3?");
  await terminal.submit("Since when?");
  await terminal.waitFor("Both are real.");
  expect(lastTask().match(/^F\d+|Since when\?/gm)).toEqual(["F1", "F3", "Since when?"]);
}

it(
  "fits fifteen findings on a small screen, and works through them in a later session",
  needs("tmux", "gh", "bwrap"),
  async () => {
    const scene = await setScene();
    await reviewOnSmallScreen(await scene.open(80, 24), scene);

    const later = await scene.open(140, 45);
    configure(later, { maxAgents: 2, verifyCommand: "true" });
    await later.submit("/findings");
    await later.waitFor(/Findings on feature.*F15 Price 15/s);
    await closeNavigator(later);
    await proveAndExpand(later, scene);
    await filterDismissAndReopen(later);
    await actOnSelection(later, scene);
  },
);
