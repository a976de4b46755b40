// Random sessions on files rich in twins, judged by an oracle that knows each line's identity. The tools see only text.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { type Anchor, parseAnchor } from "pi-workbench-core/anchors";
import { Ledger } from "../../../packages/pi-io-tools/src/anchors/ledger.ts";
import { nameFile } from "../../../packages/pi-io-tools/src/files/locate.ts";
import { Snapshot } from "../../../packages/pi-io-tools/src/text/snapshot.ts";
import { edit, grep, randomFrom, read, sessionIn } from "./tools.ts";

interface Line {
  text: string;
}

/** A result in the conversation, and the line that each of its anchors was shown for. */
interface Result {
  entry: SessionEntry;
  meant: Map<string, Line>;
}

export interface TrialOutcome {
  /** The first anchor that reached another line, and the steps before it. */
  wrong: string | undefined;
  accepted: number;
  refused: number;
}

const BODIES = [
  ["  return None"],
  ["  go()", "  return None"],
  ["  if (a) {", "    go()", "  }"],
  ["  {", "  }", "  }"],
  [],
];
const STEPS = 10;

class Trial {
  readonly outcome: TrialOutcome = { wrong: undefined, accepted: 0, refused: 0 };
  readonly #cwd: string;
  readonly #random: (bound: number) => number;
  readonly #maxWeight: number | undefined;
  readonly #log: string[] = [];
  #call: ReturnType<typeof sessionIn>;
  #results: Result[] = [];
  #lines: Line[] = [];
  /** Texts of which a line has been removed. One that came back could not be told from a move, by anyone. */
  readonly #removed = new Set<string>();
  /** Texts of which a line has been added. Removing the older one would be the same move. */
  readonly #added = new Set<string>();
  #names = 0;

  constructor(cwd: string, seed: number) {
    this.#cwd = cwd;
    this.#random = randomFrom(seed);
    // A third of the sessions have no room for any snapshot but the newest.
    this.#maxWeight = this.#random(3) === 0 ? 1 : undefined;
    this.#call = sessionIn(cwd);
    this.#lines = Array.from({ length: 3 + this.#random(5) }, () => this.#block()).flat();
    this.#save();
    this.#restart();
  }

  async run(): Promise<void> {
    const steps: Record<string, () => unknown> = {
      "whole read": () => this.#show(() => read({ path: "f" }, this.#call)),
      "ranged read": () => {
        const range = { offset: 1 + this.#random(this.#lines.length), limit: 1 + this.#random(4) };
        return this.#show(() => read({ path: "f", ...range }, this.#call));
      },
      grep: () => {
        const pattern = this.#pick(this.#lines).text.trim() || "}";
        const options = { literal: true, limit: 1 + this.#random(3), context: this.#random(2) };
        return this.#show(() => grep({ path: "f", pattern, ...options }, this.#call));
      },
      "our edit": () => this.#edit(),
      "our next edit": () => this.#edit(),
      "outside removal": () => this.#removeOutside(),
      "outside addition": () => this.#addOutside(),
      restart: () => this.#restart(),
      fork: () => {
        this.#results = this.#results.slice(0, 1 + this.#random(this.#results.length));
        this.#restart();
      },
      compaction: () => {
        const entry = { type: "compaction" } as SessionEntry;
        this.#results.push({ entry, meant: new Map() });
      },
      "another file": () => this.#show(() => read({ path: "other" }, this.#call), false),
    };
    const names = Object.keys(steps);
    for (let step = 0; step < STEPS && !this.outcome.wrong; step++) {
      const name = this.#pick(step === 0 ? names.slice(0, 3) : names);
      this.#log.push(name);
      await steps[name]?.();
    }
    this.#judgeAll();
  }

  #pick<T>(items: readonly T[]): T {
    return items[this.#random(items.length)] as T;
  }

  #block(): Line[] {
    return [`fn f${this.#names++}() {`, ...this.#pick(BODIES), "}", ...(this.#random(2) ? [""] : [])].map((text) => ({
      text,
    }));
  }

  #save(): void {
    writeFileSync(join(this.#cwd, "f"), this.#text());
  }

  #text(): string {
    return this.#lines.map(({ text }) => `${text}\n`).join("");
  }

  #restart(): void {
    const stored: SessionEntry[] = JSON.parse(JSON.stringify(this.#results.map(({ entry }) => entry)));
    this.#call = { ...this.#call, ledger: new Ledger(this.#cwd, () => stored, this.#maxWeight) };
  }

  /** Changes the oracle's lines, unless that would make a history which no one could tell from another. */
  #splice(at: number, count: number, fresh: Line[]): Line[] | undefined {
    const gone = this.#lines.slice(at, at + count);
    const isMove = fresh.some(({ text }) => this.#removed.has(text)) || gone.some(({ text }) => this.#added.has(text));
    if (isMove || gone.length === this.#lines.length) return undefined;
    if (gone.some((line) => fresh.some(({ text }) => text === line.text))) return undefined;
    for (const { text } of gone) this.#removed.add(text);
    for (const { text } of fresh) this.#added.add(text);
    return this.#lines.toSpliced(at, count, ...fresh);
  }

  #freshLines(): Line[] {
    const from = this.#random(this.#lines.length);
    const copy = this.#lines.slice(from, from + 1 + this.#random(5)).map(({ text }) => ({ text }));
    return this.#pick([copy, this.#block(), [{ text: `new ${this.#names++}` }]]);
  }

  #removeOutside(): void {
    const replacement = this.#random(3) === 0 ? this.#freshLines() : [];
    this.#lines = this.#splice(this.#random(this.#lines.length), 1 + this.#random(6), replacement) ?? this.#lines;
    this.#save();
  }

  #addOutside(): void {
    this.#lines = this.#splice(this.#random(this.#lines.length + 1), 0, this.#freshLines()) ?? this.#lines;
    this.#save();
  }

  /** Edits by any anchor in the conversation, however old. */
  async #edit(): Promise<void> {
    const [anchor, meant] = this.#pick(this.#results.flatMap((result) => [...result.meant]));
    const op = this.#pick(["replace", "delete", "insert_before"] as const);
    const fresh = op === "delete" ? [] : this.#freshLines();
    const at = this.#lines.indexOf(meant);
    const expected = at < 0 ? this.#lines : this.#splice(at, Number(op !== "insert_before"), fresh);
    if (!expected) return;
    const text = fresh.map((line) => `${line.text}\n`).join("");
    await this.#show(async () => {
      const result = await edit({ path: "f", edits: [{ op, anchor, text }] }, this.#call);
      this.#lines = expected;
      if (at < 0 || readFileSync(join(this.#cwd, "f"), "utf8") !== this.#text()) this.#fail(anchor);
      return result;
    });
  }

  async #show(work: () => Promise<{ text: string } | { image: string }>, isOfFile = true): Promise<void> {
    const output = await work().catch((error: Error) => ({ text: error.message }));
    const text = "text" in output ? output.text : "";
    const meant = new Map<string, Line>();
    for (const [, anchor = "", line] of isOfFile ? text.matchAll(/^((\d+):\w{3})\|/gm) : []) {
      const shown = this.#lines[Number(line) - 1] as Line;
      if (this.#results.some((result) => (result.meant.get(anchor) ?? shown) !== shown)) this.#fail(anchor);
      meant.set(anchor, shown);
    }
    const message = { role: "toolResult", details: { anchors: this.#call.ledger.takeRecord() } };
    this.#results.push({ entry: { type: "message", message } as SessionEntry, meant });
    this.#call.ledger.trim();
  }

  #judgeAll(): void {
    const { history } = this.#call.ledger.open(nameFile(this.#cwd, "f"), new Snapshot(Buffer.from(this.#text())));
    for (const [anchor, meant] of new Map(this.#results.flatMap((result) => [...result.meant]))) {
      const resolution = history.resolve(parseAnchor(anchor) as Anchor);
      this.outcome[resolution.status === "found" ? "accepted" : "refused"]++;
      if (resolution.status === "found" && this.#lines[resolution.line - 1] !== meant) this.#fail(anchor);
    }
  }

  #fail(anchor: string): void {
    this.outcome.wrong ??= `${anchor} after ${this.#log.join(", ")}`;
  }
}

/** Runs the sessions with seeds from 1 to `count` in the folder `cwd`. */
export async function anchorTrials(cwd: string, count: number): Promise<TrialOutcome[]> {
  writeFileSync(join(cwd, "other"), "other\n");
  const outcomes: TrialOutcome[] = [];
  for (let seed = 1; seed <= count; seed++) {
    const trial = new Trial(cwd, Math.imul(seed, 2_654_435_761));
    await trial.run();
    const { wrong } = trial.outcome;
    outcomes.push({ ...trial.outcome, wrong: wrong && `Seed ${seed}: ${wrong}` });
  }
  return outcomes;
}
