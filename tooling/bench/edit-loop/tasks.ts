// Six tasks in TanStack Query, played without a mistake on both sides. A call uses only what the prompt or an earlier
// result has told, and each side ends only once it has seen the compiler, or the test, pass.
import type { ScriptedCall } from "../../testkit/index.ts";

export interface Task {
  name: string;
  prompt: string;
  /** A shell command that sets the scene. */
  prepare?: string;
  /** The calls of each request. One more request gives the answer. */
  bare: ScriptedCall[][];
  ours: ScriptedCall[][];
}

const CORE = "packages/query-core/src";
const TSC = "node_modules/.bin/tsc";
const TEST = `node_modules/.bin/vitest run ${CORE}/tests/utils.test.tsx`;

const bash = (...commands: string[]): ScriptedCall => ({ tool: "bash", args: { command: commands.join(" && ") } });
const edit = (path: string, oldText: string, newText: string): ScriptedCall => ({
  tool: "edit",
  args: { path, edits: [{ oldText, newText }] },
});
const rewrite = (pattern: string, replacement: string): ScriptedCall => ({
  tool: "rewrite",
  args: { pattern, replacement, apply: true },
});

const CAN_FETCH = {
  before: "canFetch(networkMode: NetworkMode | undefined)",
  after: "canFetch({ networkMode }: { networkMode?: NetworkMode })",
};
const FIND_CAN_FETCH = bash("git grep -n 'canFetch('");

const FIX_A_TEST = [
  [bash(TEST)],
  [bash("git grep -n -A3 'function addToEnd'")],
  [bash(`sed -i '338s/slice(0)/slice(1)/' ${CORE}/utils.ts`, TEST)],
];

const ADD_A_FIELD = [
  [bash("git grep -n submittedAt")],
  [
    bash(
      `cd ${CORE}`,
      `sed -i -E -e '38a\\  label: string' -e "360a\\    label: ''," mutation.ts`,
      `sed -i -E "s/^( *)submittedAt.*/&\\n\\1label: '',/" tests/mutations.test.tsx`,
      "cd -",
      TSC,
    ),
  ],
];

export const TASKS: Task[] = [
  {
    name: "Move a module",
    prompt: `Move ${CORE}/retryer.ts into a new folder beside it, fetching.`,
    bare: [
      [bash(`git grep -n "/retryer'"`, `grep -n "'\\./" ${CORE}/retryer.ts`)],
      [
        bash(
          `cd ${CORE}`,
          "mkdir fetching",
          "mv retryer.ts fetching",
          `sed -i "s|'\\./|'../|" fetching/retryer.ts`,
          `sed -i "s|'./retryer'|'./fetching/retryer'|" *.ts`,
          "cd -",
          TSC,
        ),
      ],
    ],
    ours: [[{ tool: "move", args: { from: `${CORE}/retryer.ts`, to: `${CORE}/fetching/retryer.ts`, apply: true } }]],
  },
  {
    // A function and a field have the same name, so `sed` must look first.
    name: "Rename a method",
    prompt: `Rename the method isStale of Query, in ${CORE}/query.ts, to isOutdated.`,
    bare: [
      [bash("git grep -n 'isStale('")],
      [
        bash(
          `sed -i 's/isStale()/isOutdated()/' ${CORE}/{query,utils}.ts packages/query-persist-client-core/src/createPersister.ts`,
          TSC,
        ),
      ],
    ],
    ours: [
      [{ tool: "rename", args: { path: `${CORE}/query.ts`, name: "isStale", newName: "isOutdated", apply: true } }],
    ],
  },
  {
    name: "Change a signature",
    prompt: "Make canFetch take the options object in place of its networkMode.",
    bare: [
      [FIND_CAN_FETCH],
      [
        edit(`${CORE}/retryer.ts`, CAN_FETCH.before, CAN_FETCH.after),
        bash(`sed -i -E 's/(canFetch\\([a-z.]+)\\.networkMode/\\1/' ${CORE}/*.ts`, TSC),
      ],
    ],
    ours: [
      [FIND_CAN_FETCH],
      [
        rewrite("canFetch($O.networkMode)", "canFetch($O)"),
        edit(`${CORE}/retryer.ts`, CAN_FETCH.before, CAN_FETCH.after),
      ],
    ],
  },
  {
    name: "Run a codemod",
    prompt: "Replace every .then(noop).catch(noop) with .then(noop, noop).",
    bare: [
      [
        bash(
          "git grep -l 'then(noop)' | xargs sed -i 's/then(noop).catch(noop)/then(noop, noop)/'",
          "git grep -n 'then(noop'",
          TSC,
        ),
      ],
    ],
    ours: [[rewrite("$P.then(noop).catch(noop)", "$P.then(noop, noop)")]],
  },
  {
    // Here and in the next task the shell is the cheapest way on both sides.
    name: "Fix a test",
    prompt: `${CORE}/tests/utils.test.tsx fails. Fix the code.`,
    prepare: `sed -i '338s/slice(1)/slice(0)/' ${CORE}/utils.ts`,
    bare: FIX_A_TEST,
    ours: FIX_A_TEST,
  },
  {
    name: "Add a field",
    prompt: "Give a mutation's state a label after submittedAt, empty by default, and update the tests.",
    bare: ADD_A_FIELD,
    ours: ADD_A_FIELD,
  },
];
