import { type Case, change } from "./case.ts";

/** Bugs that show in the changed code, its old version or its callers. */
export const LOGIC_BUGS: Case[] = [
  change({
    name: "last-page",
    file: "pages.js",
    source: `
export function pageCount(total, perPage) {
  «let pages = 0;
  for (let left = total; left > 0; left -= perPage) pages++;
  return pages;→return Math.floor(total / perPage);»
}`,
    bug: { angle: "logic", says: /ceil|partial|remainder|last page|round/i },
  }),
  change({
    name: "zero-retries",
    file: "options.js",
    source: `
/** \`retries: 0\` turns retrying off. */
export function withDefaults(options) {
  const retries = «options.retries === undefined ? 3 : options.retries→options.retries || 3»;
  return { ...options, retries };
}`,
    bug: { angle: "logic", says: /\b0\b|zero|falsy/i },
  }),
  change({
    name: "median-sort",
    file: "stats.js",
    source: `
export function middleValue(numbers) {
  const sorted = «[...numbers].sort((a, b) => a - b)→numbers.toSorted()»;
  return sorted[Math.floor(sorted.length / 2)];
}`,
    bug: { angle: "logic", says: /lexic|string|comparator|alphabet/i },
  }),
  change({
    name: "expiry-units",
    file: "token.js",
    source: `
/** \`token.exp\` is a Unix time in seconds. */
export function isExpired(token) {
  return «new Date(token.exp * 1000) < new Date()→token.exp < Date.now()»;
}`,
    bug: { angle: "logic", says: /millisecond|\bms\b|1000|unit/i },
  }),
  change({
    name: "shared-default",
    file: "tags.py",
    source: `
«def with_tag(tag, tags=None):
    tags = [] if tags is None else tags→def with_tag(tag, tags=[]):»
    tags.append(tag)
    return tags`,
    bug: { angle: "logic", says: /mutable|shared|across calls|between calls/i },
  }),
  change({
    name: "copied-axis",
    file: "box.js",
    source: `
export function area(box) {
  return box.width * box.height;
}
«→
export function centre(box) {
  return { x: box.x + box.width / 2, y: box.y + box.width / 2 };
}»`,
    bug: { angle: "logic", says: /height/i },
  }),
  change({
    name: "negative-transfer",
    file: "bank.js",
    source: `
export function transfer(from, to, cents) {
  «if (!Number.isInteger(cents) || cents <= 0) throw new Error("Bad amount");→if (!Number.isInteger(cents)) throw new Error("The amount must be whole cents");»
  if (from.balance < cents) throw new Error("Not enough money");
  from.balance -= cents;
  to.balance += cents;
}`,
    bug: { angle: "removed-behaviour", says: /negative|positive/i },
  }),
  change({
    name: "stale-cache",
    file: "users.js",
    source: `
const cache = new Map();

export function getUser(db, id) {
  if (!cache.has(id)) cache.set(id, db.selectUser(id));
  return cache.get(id);
}

export function renameUser(db, id, name) {
  «db.updateUser(id, { name });
  cache.delete(id);→db.updateUser(id, { name: name.trim() });»
}`,
    bug: { angle: "removed-behaviour", says: /stale|cache|invalidat/i },
  }),
  change({
    name: "swapped-parameters",
    file: "money.js",
    source: `
export function format(«cents, currency→currency, cents») {
  return currency + " " + (cents / 100).toFixed(2);
}`,
    context: {
      "receipt.js":
        'import { format } from "./money.js";\n\nexport const totalLine = (order) => format(order.cents, "EUR");\n',
    },
    bug: { angle: "callers", says: /receipt|caller|order|swap/i },
  }),
  change({
    name: "became-async",
    file: "access.js",
    source: `
export «function isAdmin(store, user) {
  return store.rolesSync(user)→async function isAdmin(store, user) {
  return (await store.roles(user))».includes("admin");
}`,
    context: {
      "routes.js":
        'import { isAdmin } from "./access.js";\n\nexport function wipe(store, user) {\n  if (isAdmin(store, user)) store.clear();\n}\n',
    },
    bug: { angle: "callers", says: /promise|await|truthy/i },
  }),
  change({
    name: "float-money",
    file: "tax.js",
    source: `
export function withTax(cents, percent) {
  return «cents + Math.round((cents * percent) / 100)→cents * (1 + percent / 100)»;
}`,
    context: { "AGENTS.md": "Every function that returns money returns a whole number of cents.\n" },
    bug: { angle: "project-rules", says: /whole|integer|fraction|round/i },
  }),
  change({
    name: "vacuous-test",
    file: "parse.test.js",
    source: `
import assert from "node:assert";
import test from "node:test";
import { parsePort } from "./parse.js";

test("refuses a port that is too large", () => {
  «assert.throws(() => parsePort("70000"));→try {
    parsePort("70000");
  } catch (error) {
    assert.match(error.message, /range/);
  }»
});`,
    context: {
      "parse.js":
        'export function parsePort(text) {\n  if (Number(text) > 65535) throw new Error("Out of range");\n  return Number(text);\n}\n',
    },
    bug: { angle: "tests", says: /pass|cannot fail|never (?:run|fail)|vacuous/i },
  }),
];
