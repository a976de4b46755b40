import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onCleanUp, testdir, writeFiles } from "pi-workbench-tooling/testkit";
import { Ledger } from "../src/anchors/ledger.ts";
import { Servers } from "../src/lsp/servers.ts";
import { mergeSettings } from "../src/settings/resolve.ts";
import { diagnostics } from "../src/tools/diagnostics.ts";
import { edit } from "../src/tools/edit.ts";
import { grep } from "../src/tools/grep.ts";
import { move } from "../src/tools/move.ts";
import { read } from "../src/tools/read.ts";
import { refs } from "../src/tools/refs.ts";
import { rename } from "../src/tools/rename.ts";
import { rewrite } from "../src/tools/rewrite.ts";
import { search } from "../src/tools/search.ts";
import { write } from "../src/tools/write.ts";

/** The real tools in this process, on a folder of their own. Each returns its text. */
export function bench(files = {}, { settings = {}, cwd = testdir(), entries = [], idleMs, maxWeight, host } = {}) {
  writeFiles(cwd, files);
  const servers = new Servers(idleMs, host);
  onCleanUp(() => servers.stopAll());
  const call = {
    cwd,
    settings: mergeSettings([{ overrides: { fileTools: settings } }]).fileTools,
    ledger: new Ledger(cwd, () => entries, maxWeight),
    servers: async () => servers,
    progress: () => {},
  };
  const run = (tool) => async (input, extra) => {
    try {
      return (await tool(input, { ...call, ...extra })).text;
    } finally {
      entries.push({
        type: "message",
        message: { role: "toolResult", details: { anchors: call.ledger.takeRecord() } },
      });
      call.ledger.trim();
    }
  };
  return {
    cwd,
    call,
    /** Leaves the tools only what the session has stored: of its first `kept` results, as after a fork. */
    restart: (kept = entries.length) => {
      entries.length = kept;
      call.ledger = new Ledger(cwd, () => JSON.parse(JSON.stringify(entries)), maxWeight);
    },
    stop: () => servers.stopAll(),
    read: (path, options) => run(read)({ path, ...options }),
    write: (path, content, options) => run(write)({ path, content, ...options }),
    edit: (path, ...edits) => run(edit)({ path, edits }),
    grep: (pattern, options) => run(grep)({ pattern, ...options }),
    search: (pattern, options) => run(search)({ pattern, ...options }),
    refs: run(refs),
    rename: run(rename),
    move: (from, to, options) => run(move)({ from, to, apply: true, ...options }),
    rewrite: (pattern, replacement, options) => run(rewrite)({ pattern, replacement, apply: true, ...options }),
    diagnostics: (paths) => run(diagnostics)({ paths }),
    text: (path) => readFileSync(join(cwd, path), "utf8"),
    /** Changes files as another program would. */
    put: (changed) => writeFiles(cwd, changed),
  };
}

/** The anchors in a result, by line number. */
export function anchorsIn(text) {
  return Object.fromEntries([...text.matchAll(/^((\d+):[0-9a-f]{3})\|/gm)].map(([, anchor, line]) => [line, anchor]));
}

/** A result without its hashes. */
export function bare(text) {
  return text.replace(/^(\d+):[0-9a-f]{3}/gm, "$1");
}

export function numbered(count, label = "line") {
  return Array.from({ length: count }, (_, index) => `${label} ${index + 1}\n`).join("");
}

/** The message of a call that must fail. */
export function failure(promise) {
  return promise.then(
    (text) => Promise.reject(new Error(`Expected a refusal, and got: ${text}`)),
    (error) => error.message,
  );
}

/** The path of a session that version 0.1 stored: three writes, a read of `twins.py` and a rename. */
export function releasedSession(cwd) {
  const text = readFileSync(join(import.meta.dirname, "fixtures/released/session.jsonl"), "utf8");
  return join(testdir({ "session.jsonl": text.replaceAll("<cwd>", cwd) }), "session.jsonl");
}
