// node:test, Mocha and AVA, with the same planted faults.
import type { Files } from "../testkit/index.ts";
import { type Scenario, type Tool, times } from "./scenario.ts";

const ASSERT = 'const assert = require("node:assert");\n';
const NODE_HEAD = `const { it } = require("node:test");\n${ASSERT}`;

const passingTests = (count: number): string => times(count, (n) => `it("keeps item ${n}", () => {});\n`).join("");
const failingTests = (count: number): string =>
  times(count, (n) => `it("price ${n} is right", () => assert.strictEqual(${n + 5000}, ${n + 7000}));\n`).join("");
const names = (count: number): string[] => times(count, (n) => `price ${n} is right`);
const values = (count: number): string[] => times(count, (n) => `${n + 5000} !== ${n + 7000}`);

interface Runner {
  command: string;
  /** Two lines that bring in `it` and whatever `equal` needs. */
  head: string;
  /** A test's body may use `t`. */
  equal: string;
}

function plantedFaults({ command, head, equal }: Runner): Scenario[] {
  const test = (title: string, body: string): string =>
    `it("${title}", async (${equal.startsWith("t.") ? "t" : ""}) => { ${body} });\n`;
  const passing = times(260, (n) => test(`keeps item ${n} in the cart`, `${equal}(1, 1);`)).join("");
  const project = (cart: string): Files => ({
    "package.json": '{"name":"shop"}',
    "src/orders.js": 'exports.open = () => { throw new Error("cannot open the orders database"); };\n',
    "test/basket.js": head + passing,
    "test/cart.js": head + cart,
  });
  const failing = [
    test("adds tax", `${equal}({ items: ["pen"], total: 107 }, { items: ["pen"], total: 108 });`),
    test("reads the price", "const list = undefined; return list.price;"),
    test("saves", 'await Promise.reject(new RangeError("disk is full"));'),
    'it.skip("prints a receipt", () => {});\n',
  ];
  const orders = times(50, (n) => test(`order ${n} loads`, 'require("../src/orders.js").open();'));
  return [
    { name: "passing", files: project(test("adds tax", `${equal}(1, 1);`)), command, facts: ["261"] },
    {
      name: "failing",
      files: project(failing.join("")),
      command,
      facts: ["adds tax", "107", "108", "cart.js:3", "reads the price", "reading 'price'", "saves", "disk is full"],
    },
    {
      name: "identical-failures",
      files: project(orders.join("")),
      command,
      facts: [...times(50, (n) => `order ${n} loads`), "cannot open the orders database", "src/orders.js:1"],
    },
    {
      name: "load-error",
      files: project('require("./missing-helper.js");\n'),
      command,
      facts: ["Cannot find module './missing-helper.js'", "cart.js"],
    },
    {
      name: "crashing",
      files: project(
        test("syncs", 'await new Promise(() => setTimeout(() => { throw new Error("socket hung up"); }));'),
      ),
      command,
      facts: ["socket hung up", "cart.js:3"],
    },
  ];
}

export const NODE_RUNNERS: Tool[] = [
  {
    name: "node-test",
    versionCommand: "node --version",
    scenarios: [
      ...["spec", "tap"].map((reporter) => ({
        name: reporter,
        files: { "cart.test.js": NODE_HEAD + passingTests(150) + failingTests(10) + passingTests(150) },
        command: `node --test --test-reporter=${reporter}`,
        facts: [...names(10), ...values(10), ...times(10, (n) => `cart.test.js:${n + 153}:`), "fail 10"],
      })),
      ...plantedFaults({ command: "node --test", head: NODE_HEAD, equal: "assert.deepStrictEqual" }),
    ],
  },
  {
    name: "mocha",
    versionCommand: "mocha --version",
    scenarios: [
      ...["spec", "dot"].map((reporter) => ({
        name: reporter,
        files: { "test/cart.js": `${ASSERT}describe("cart", () => {\n${passingTests(100)}${failingTests(60)}});\n` },
        command: `mocha --reporter ${reporter}`,
        facts: [...names(60), ...values(60), "60 failing"],
      })),
      ...plantedFaults({ command: "mocha", head: `"use strict";\n${ASSERT}`, equal: "assert.deepStrictEqual" }),
    ],
  },
  {
    name: "ava",
    versionCommand: "ava --version",
    colourFlag: "--color",
    isImported: true,
    scenarios: plantedFaults({
      command: "ava {colour} --timeout=60s",
      head: '"use strict";\nconst it = require("ava");\n',
      equal: "t.deepEqual",
    }),
  },
];
