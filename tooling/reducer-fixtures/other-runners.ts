// Runs in which most of the output is not a known tool's own.
import { tmpdir } from "node:os";
import { join } from "node:path";
import { manyFiles, type Tool, times } from "./scenario.ts";

const goTests = (passing: (n: number) => string, failing: string): Record<string, string> => ({
  "go.mod": "module shop\n\ngo 1.21\n",
  "shop_test.go": `package shop\n\nimport "testing"\n\n${times(200, (n) => (n === 90 ? failing : "") + passing(n)).join("")}`,
});
const goPass = (n: number): string => `func TestItem${n}(t *testing.T) {}\n`;
const goLog = (n: number): string => `func TestItem${n}(t *testing.T) { t.Log("loaded ${n} rows") }\n`;
const GO_REASON = "total is 107, want 108";

const passingTests = (count: number): string => times(count, (n) => `it("keeps item ${n}", () => {});\n`).join("");
const failingTests = (count: number): string =>
  times(count, (n) => `it("price ${n} is right", () => assert.strictEqual(${n + 5000}, ${n + 7000}));\n`).join("");
const nodeSuite = `const { it } = require("node:test");\nconst assert = require("node:assert");\n${passingTests(150)}${failingTests(10)}${passingTests(150)}`;
const mochaSuite = `const assert = require("node:assert");\ndescribe("cart", () => {\n${passingTests(100)}${failingTests(60)}});\n`;
const names = (count: number): string[] => times(count, (n) => `price ${n} is right`);
const values = (count: number): string[] => times(count, (n) => `${n + 5000} !== ${n + 7000}`);

export const OTHER_RUNNERS: Tool[] = [
  {
    name: "go",
    versionCommand: "go version",
    // Each run has a new home, and would compile the standard library again.
    env: { GOCACHE: join(tmpdir(), "pi-workbench-go-cache") },
    scenarios: [
      {
        name: "reason-before",
        files: goTests(goPass, `func TestTax(t *testing.T) { t.Errorf("${GO_REASON}") }\n`),
        command: "go test -v",
        facts: ["--- FAIL: TestTax", GO_REASON],
      },
      {
        name: "subtest-among-logs",
        files: goTests(
          goLog,
          `func TestTax(t *testing.T) {\n\tt.Run("vat", func(t *testing.T) { t.Errorf("${GO_REASON}") })\n\tfor range [30]int{} {\n\t\tt.Run("other", func(t *testing.T) {})\n\t}\n}\n`,
        ),
        command: "go test -v",
        facts: ["--- FAIL: TestTax/vat", GO_REASON],
      },
    ],
  },
  {
    name: "node-test",
    versionCommand: "node --version",
    scenarios: ["spec", "tap"].map((reporter) => ({
      name: reporter,
      files: { "cart.test.js": nodeSuite },
      command: `node --test --test-reporter=${reporter}`,
      facts: [...names(10), ...values(10), ...times(10, (n) => `cart.test.js:${n + 153}:`), "fail 10"],
    })),
  },
  {
    name: "mocha",
    versionCommand: "mocha --version",
    scenarios: ["spec", "dot"].map((reporter) => ({
      name: reporter,
      files: { "test/cart.js": mochaSuite },
      command: `mocha --reporter ${reporter}`,
      facts: [...names(60), ...values(60), "60 failing"],
    })),
  },
  {
    name: "pytest-own-output",
    versionCommand: "/usr/bin/python3 -m pytest --version",
    colourFlag: "--color=yes",
    scenarios: [
      {
        name: "debug-lines",
        files: {
          "test_cart.py": `def test_total():\n    for n in range(155):\n        print(f"row {n} holds the total of one order after tax and discounts")\n    assert 107 == 108\n`,
        },
        command: "/usr/bin/python3 -m pytest {colour} -s",
        facts: [...times(155, (n) => `row ${n} holds`), "assert 107 == 108"],
      },
      {
        name: "coverage",
        files: {
          ...manyFiles(220, (n) => [
            `shop/part${n}.py`,
            n === 130 ? "A = 1\nB = 2\ndef f():\n    return A\n" : "A = 1\n",
          ]),
          "test_all.py": `def test_imports():\n    for n in range(220):\n        __import__(f"shop.part{n}")\n`,
        },
        command: "/usr/bin/python3 -m pytest {colour} --cov=shop",
        facts: ["shop/part130.py", "75%", "TOTAL", "1 passed"],
      },
    ],
  },
];
