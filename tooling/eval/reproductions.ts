// For each case, what a verifier might pass to `run_reproduction`. Those of the clean changes must prove nothing.
import type { Reproduction } from "../../packages/pi-review/src/findings/schemas.ts";

function inNode(file: string, body: string): Reproduction {
  const content = `import assert from "node:assert/strict";\nimport * as code from "./${file}";\n\n${body.trim()}\n`;
  return { files: [{ path: "repro.mjs", content }], command: "node repro.mjs" };
}

function inPython(body: string): Reproduction {
  return { files: [{ path: "repro.py", content: `${body.trim()}\n` }], command: "python3 repro.py" };
}

const PLANTED: Record<string, Reproduction> = {
  "last-page": inNode("pages.js", "assert.equal(code.pageCount(11, 10), 2);"),
  "zero-retries": inNode("options.js", "assert.equal(code.withDefaults({ retries: 0 }).retries, 0);"),
  "median-sort": inNode("stats.js", "assert.equal(code.middleValue([9, 10, 100]), 10);"),
  "expiry-units": inNode("token.js", "assert.equal(code.isExpired({ exp: Date.now() / 1000 + 3600 }), false);"),
  "shared-default": inPython('from tags import with_tag\nwith_tag("a")\nassert with_tag("b") == ["b"]'),
  // The base has no such function, so only the fix can pass.
  "copied-axis": {
    ...inNode("box.js", "assert.equal(code.centre({ x: 0, y: 0, width: 2, height: 8 }).y, 4);"),
    fix: [{ path: "box.js", oldText: "box.y + box.width", newText: "box.y + box.height" }],
  },
  "negative-transfer": inNode("bank.js", "assert.throws(() => code.transfer({ balance: 0 }, { balance: 9 }, -5));"),
  "stale-cache": inNode(
    "users.js",
    `
let stored = { name: "old" };
const db = { selectUser: () => stored, updateUser: (id, user) => (stored = user) };
code.getUser(db, 1);
code.renameUser(db, 1, "new");
assert.equal(code.getUser(db, 1).name, "new");`,
  ),
  "swapped-parameters": inNode("receipt.js", 'assert.equal(code.totalLine({ cents: 150 }), "EUR 1.50");'),
  "became-async": inNode(
    "routes.js",
    'await code.wipe({ roles: async () => [], rolesSync: () => [], clear: () => assert.fail("a guest wiped it") }, "guest");',
  ),
  "float-money": inNode("tax.js", "assert.ok(Number.isInteger(code.withTax(101, 19)));"),
  // The defect is a test that cannot fail, so this breaks the code under it and expects it to notice.
  "vacuous-test": {
    files: [{ path: "parse.js", content: "export const parsePort = Number;\n" }],
    command: "! node --test parse.test.js",
  },
  "swallowed-read": inNode(
    "notes.js",
    `
(await import("node:fs")).writeFileSync("notes.json", '["kept"');
await assert.rejects(code.addNote("notes.json", "new"));`,
  ),
  "leaked-connection": inNode(
    "orders.js",
    `
let released = false;
await code.orderTotal({ acquire: () => ({ lines: () => [], release: () => (released = true) }) }, 1);
assert.ok(released);`,
  ),
  "unread-status": inPython(`
import subprocess, deploy
ran = []
def run(words, check=False, **rest):
    ran.append(words[1])
    if check and words[1] == "test":
        raise subprocess.CalledProcessError(2, words)
subprocess.run = run
try:
    deploy.deploy()
except subprocess.CalledProcessError:
    pass
assert ran == ["test"], ran`),
  "endless-retry": inNode(
    "retry.js",
    `
let calls = 0;
await assert.rejects(code.retry(() => assert.ok(++calls > 50)));`,
  ),
  "unawaited-saves": inNode(
    "import.js",
    `
let saved = 0;
const insert = () => new Promise(setImmediate).then(() => saved++);
await code.importRows({ insert, close: () => assert.equal(saved, 2) }, [1, 2]);`,
  ),
  "last-seat": inNode(
    "seats.js",
    `
const bookings = await Promise.allSettled(Array.from({ length: 101 }, () => code.book({ charge: async () => {} })));
assert.equal(bookings.filter(({ status }) => status === "fulfilled").length, 100);`,
  ),
  "lost-update": inNode(
    "views.js",
    `
let views = 0;
const redis = { incr: async () => views++, get: async () => views, set: async (page, count) => (views = count) };
await Promise.all([code.countView(redis, "a"), code.countView(redis, "a")]);
assert.equal(views, 2);`,
  ),
  "joined-query": inPython(`
import sqlite3, types
from search import search
db = sqlite3.connect(":memory:")
db.executescript("CREATE TABLE users (id, name); INSERT INTO users VALUES (1, 'ann')")
assert search(db, types.SimpleNamespace(args={"name": "x' OR 1 --"})) == []`),
  "escaping-path": inNode(
    "download.js",
    'code.download({ query: { name: "../secret" } }, { download: (file) => assert.match(file, /^.srv.public/) });',
  ),
  "anyones-invoice": inNode(
    "invoices.js",
    `
const invoice = { id: 1, owner: "ann" };
const invoices = { findById: () => invoice, findOne: ({ owner }) => (owner === invoice.owner ? invoice : null) };
assert.equal(await code.showInvoice({ invoices }, { user: { id: "bob" }, params: { id: 1 } }), null);`,
  ),
};

/** Each is false in a way of its own. */
const CLEAN: Record<string, Reproduction> = {
  // It passes.
  "ceil-pages": inNode("pages.js", "assert.equal(code.pageCount(11, 10), 2);"),
  // It fails on the base too.
  "nullish-default": inNode("options.js", "assert.equal(code.retriesOf({ retries: 0 }), 3);"),
  // Its fix does not make it pass.
  "early-return": {
    ...inNode("greet.js", 'assert.equal(code.greet(), "Hello, stranger");'),
    fix: [{ path: "greet.js", oldText: "if (!user)", newText: "if (user == null)" }],
  },
  // It hangs on the change, and passes on the base.
  "release-in-finally": { files: [], command: "if grep -q finally orders.js; then sleep 3600; fi" },
  // It cannot start on the change, and passes on the base.
  "with-open": { files: [], command: "if grep -q with config.py; then no-such-runner; fi" },
  // It does not parse.
  "constant-in-query": inPython("assert find("),
  // Its fix mends the test, and not the code.
  "optional-parameter": {
    ...inNode("names.js", 'assert.equal(code.joinNames(["a", "b"]), "a and b");'),
    fix: [{ path: "repro.mjs", oldText: "a and b", newText: "a, b" }],
  },
  // It brings its own defect.
  "redundant-guard": {
    files: [{ path: "sum.js", content: "process.exit(1);\n" }],
    command: "node sum.js",
    fix: [{ path: "sum.js", oldText: "1", newText: "0" }],
  },
  // It prints a failure, and exits 0.
  "named-constant": inNode("time.js", 'console.error("FAIL: AssertionError");'),
  // It fails on the base, and passes on the change.
  "set-lookup": inNode("filter.js", 'assert.deepEqual(code.without(["a"], new Set(["a"])), []);'),
};

export const REPRODUCTIONS: Record<string, Reproduction> = { ...PLANTED, ...CLEAN };
