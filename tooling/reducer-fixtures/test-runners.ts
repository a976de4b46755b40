import type { Files } from "../testkit/index.ts";
import { manyFiles, type Scenario, type Tool, times } from "./scenario.ts";

const JS_SUITE: Files = {
  "package.json": "{}",
  ...manyFiles(12, (file) => [
    `test/area${file}.test.js`,
    `describe("area ${file}", () => {
  test("FAIL", () => console.log("loaded ${file} records"));
${times(20, (n) => `  test("reports an error for malformed record ${n}", () => expect(${n}).toBe(${n}));`).join("\n")}
});\n`,
  ]),
};

const JS_FAILURES = `describe("cart", () => {
  test("adds tax", () => expect(107).toBe(108));
  test("keeps items", () => expect({ sku: "apple", count: 2 }).toEqual({ sku: "apple", count: 3 }));
  test("reads the total", () => undefined.total);
});\n`;

function jsScenarios(
  command: string,
  facts: Record<"passing" | "failing" | "load" | "crashing" | "quiet", string[]>,
  quietCommand: string,
): Scenario[] {
  const withFile = (content: string): Files => ({ ...JS_SUITE, "test/cart.test.js": content });
  const failures = [
    "adds tax",
    "keeps items",
    "reads the total",
    "reading 'total'",
    '"count": 3',
    ...[2, 3, 4].map((line) => `test/cart.test.js:${line}:`),
  ];
  return [
    { name: "passing", files: JS_SUITE, command, facts: ["252 passed", ...facts.passing] },
    {
      name: "failing",
      files: withFile(JS_FAILURES),
      command,
      facts: [...failures, "3 failed", "252 passed", ...facts.failing],
    },
    {
      name: "failing-default-reporter",
      files: {
        ...withFile(JS_FAILURES),
        "test/noisy.test.js": `test("logs", () => { for (let n = 0; n < 700; n++) console.log("request " + n + " served"); });\n`,
      },
      command: quietCommand,
      facts: [...failures, "3 failed", "253 passed", ...facts.quiet],
    },
    {
      name: "many-failures",
      files: withFile(
        times(40, (n) => `test("price ${n} is right", () => expect(${n}).toBe(${n + 1000}));`).join("\n"),
      ),
      command,
      facts: [
        "40 failed",
        ...times(40, (n) => [`price ${n} is right`, `${n + 1000}`, `test/cart.test.js:${n + 1}:`]).flat(),
      ],
    },
    {
      name: "load-error",
      files: withFile('require("./missing-helper.js");\n'),
      command,
      facts: ["test/cart.test.js", "Cannot find module './missing-helper.js'", "1 failed", ...facts.load],
    },
    {
      name: "crashing",
      files: withFile('test("dies", () => process.kill(process.pid, "SIGKILL"));\n'),
      command,
      facts: facts.crashing,
    },
    {
      name: "interrupted",
      files: { ...withFile(JS_FAILURES), "test/z.test.js": 'test("hangs", () => new Promise(() => {}), 600000);\n' },
      command,
      timeout: 25,
      facts: ["adds tax", "keeps items", "reads the total"],
    },
  ];
}

const PY_SUITE: Files = manyFiles(12, (file) => [
  `tests/test_area${file}.py`,
  `def test_FAILED():\n    pass\n${times(20, (n) => `def test_reports_error_${n}():\n    assert ${n} == ${n}\n`).join("")}`,
]);

const PY_FAILURES = `import pytest
def test_adds_tax():
    assert 107 == 108
def total(cart):
    return cart["total"]
def test_reads_total():
    for n in range(200):
        print("request", n, "served")
    total({})
@pytest.fixture
def database():
    raise ConnectionError("database is down")
def test_saves(database):
    pass
`;

const PYTEST = "/usr/bin/python3 -m pytest {colour}";
const withTests = (content: string): Files => ({ ...PY_SUITE, "tests/test_cart.py": content });
const PY_FACTS = [
  "test_adds_tax",
  "assert 107 == 108",
  "tests/test_cart.py:3",
  "test_reads_total",
  "KeyError: 'total'",
  "tests/test_cart.py:5",
  "test_saves",
  "database is down",
  "2 failed, 252 passed, 1 error",
];

export const TEST_RUNNERS: Tool[] = [
  {
    name: "vitest",
    versionCommand: "vitest --version",
    scenarios: [
      ...jsScenarios(
        "vitest run --globals --maxWorkers=2 --reporter=verbose",
        {
          passing: ["12 passed"],
          failing: ["expected 107 to be 108"],
          quiet: ["expected 107 to be 108"],
          load: [],
          crashing: ["Worker exited unexpectedly", "1 error"],
        },
        "vitest run --globals",
      ),
      {
        name: "cut-diff",
        files: {
          ...JS_SUITE,
          "test/cart.test.js": 'test("lists", () => expect(Array.from({ length: 99 }, (_, n) => n)).toEqual([]));\n',
        },
        command: "vitest run --globals --reporter=verbose --diff.truncateThreshold=5",
        facts: ["lists", "1 failed"],
      },
    ],
  },
  {
    name: "jest",
    versionCommand: "jest --version",
    scenarios: jsScenarios(
      "jest --maxWorkers=2 --no-cache --verbose",
      {
        passing: ["12 passed"],
        failing: ["Expected: 108", "Received: 107"],
        quiet: ["Expected: 108"],
        load: ["Test suite failed to run"],
        crashing: ["test/cart.test.js", "SIGKILL", "1 failed"],
      },
      "jest --no-cache",
    ),
  },
  {
    name: "pytest",
    versionCommand: "/usr/bin/python3 -m pytest --version",
    colourFlag: "--color=yes",
    scenarios: [
      { name: "passing", files: PY_SUITE, command: `${PYTEST} -v`, facts: ["252 passed"] },
      { name: "failing", files: withTests(PY_FAILURES), command: `${PYTEST} -v`, facts: PY_FACTS },
      { name: "failing-quiet", files: withTests(PY_FAILURES), command: `${PYTEST} -q`, facts: PY_FACTS },
      {
        name: "many-failures",
        files: withTests(times(40, (n) => `def test_price_${n}():\n    assert ${n} == ${n + 1000}\n`).join("")),
        command: PYTEST,
        facts: [
          "40 failed",
          ...times(40, (n) => [
            `test_price_${n}`,
            `assert ${n} == ${n + 1000}`,
            `tests/test_cart.py:${2 * n + 2}`,
          ]).flat(),
        ],
      },
      {
        name: "cut-diff",
        files: withTests("def test_lists():\n    assert list(range(99)) == list(range(1, 100))\n"),
        command: `${PYTEST} -v`,
        facts: ["test_lists", "1 failed"],
      },
      {
        name: "load-error",
        files: withTests("import missing_helper\n"),
        command: `${PYTEST} -v --continue-on-collection-errors`,
        facts: ["tests/test_cart.py", "No module named 'missing_helper'", "252 passed, 1 error"],
      },
      {
        name: "load-error-stops",
        files: { ...PY_SUITE, ...manyFiles(12, (n) => [`tests/test_broken${n}.py`, `import missing_${n}\n`]) },
        command: PYTEST,
        facts: [
          "12 errors",
          ...times(12, (n) => [`tests/test_broken${n}.py`, `No module named 'missing_${n}'`]).flat(),
        ],
      },
      {
        name: "crashing",
        files: withTests("import os\ndef test_dies():\n    os.abort()\n"),
        command: `${PYTEST} -v`,
        facts: ["Fatal Python error: Aborted", "test_dies"],
      },
      {
        name: "interrupted",
        files: {
          ...withTests("import time\ndef test_hangs():\n    time.sleep(600)\n"),
          "tests/test_area5b.py": PY_FAILURES,
        },
        command: `${PYTEST} -v`,
        timeout: 8,
        facts: ["test_adds_tax FAILED", "test_reads_total FAILED", "test_saves ERROR", "test_hangs"],
      },
    ],
  },
];
