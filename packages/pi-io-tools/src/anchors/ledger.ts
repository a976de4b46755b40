import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { parseAnchor } from "pi-workbench-core/anchors/anchor";
import type { ShownFile } from "pi-workbench-core/protocol";
import { type FileName, MEGABYTE, nameFile } from "../files/locate.ts";
import { TextDocument } from "../text/document.ts";
import { Snapshot } from "../text/snapshot.ts";
import { FileHistory } from "./history.ts";
import type { AnchorRecord, StoredState } from "./record.ts";
import type { Timeline } from "./timeline.ts";
import { shownIn } from "./transcript.ts";

/** A file as it is now, ready to be shown with anchors. */
export interface OpenFile extends FileName {
  snapshot: Snapshot;
  history: FileHistory;
}

const MAX_WEIGHT = 64 * MEGABYTE;

/** One session's memory of anchors. What it has forgotten, or never knew, it takes from the session's tool results. */
export class Ledger {
  readonly #cwd: string;
  readonly #maxWeight: number;
  /** By real path. The least recently used comes first. */
  readonly #open = new Map<string, { shown: string; history: FileHistory }>();
  /** By real path, all that results have recorded, from which a history is made again. */
  readonly #stored = new Map<string, StoredState[]>();
  #unrecorded: AnchorRecord["files"] = [];

  constructor(cwd: string, entries: () => readonly SessionEntry[], maxWeight = MAX_WEIGHT) {
    this.#cwd = cwd;
    this.#maxWeight = maxWeight;
    const shown = shownIn(entries());
    const realPaths = new Map([...new Set(shown.map(({ path }) => path))].map((path) => [path, realPath(cwd, path)]));
    for (const { path, states } of shown) this.#store(realPaths.get(path) ?? path, states);
  }

  history({ real, shown }: FileName): FileHistory {
    const history = this.#open.get(real)?.history ?? new FileHistory(this.#stored.get(real));
    this.#open.delete(real);
    this.#open.set(real, { shown, history });
    return history;
  }

  /** Use the result before the next `await`: another call may see a newer state of the file by then. */
  open(file: FileName, snapshot: Snapshot, stamp?: string): OpenFile {
    const history = this.history(file);
    history.timeline.observe(snapshot, stamp);
    return { real: file.real, shown: file.shown, snapshot, history };
  }

  /** Takes in anchors that another package showed. */
  // fallow-ignore-next-line unused-class-member -- index.ts gets the ledger through a lazy import.
  adopt({ path, text, anchors }: ShownFile): void {
    const document = new TextDocument(text);
    const { history } = this.open(nameFile(this.#cwd, path), Snapshot.of(document));
    for (const anchor of anchors.map(parseAnchor))
      if (anchor && anchor.line <= document.lineCount) history.adopt(anchor, document.line(anchor.line));
  }

  /** Lets a file's anchors work under its new name, unless that name has anchors of its own. */
  recordMove(from: FileName, to: FileName): void {
    this.#collectNews();
    const states = this.#stored.get(from.real);
    if (!states || this.#stored.has(to.real)) return;
    this.#open.delete(to.real);
    this.#store(to.real, states);
    this.#unrecorded.push({ path: to.shown, states: [...states] });
  }

  wasIssuedAnywhere(anchor: string): boolean {
    return [...this.#open.values()].some(({ history }) => history.wasIssued(anchor));
  }

  /** All that has been shown and changed since the last record, for a result that the session will store. */
  takeRecord(): AnchorRecord {
    this.#collectNews();
    return { version: 1, files: this.#unrecorded.splice(0) };
  }

  /** Brings memory back within its bound. Call it between tool calls. */
  trim(): void {
    this.#collectNews();
    const open = [...this.#open];
    let excess = open.reduce((sum, [, { history }]) => sum + history.timeline.weight, 0) - this.#maxWeight;
    for (const [, { history }] of open) {
      if (excess <= 0) return;
      const timeline: Timeline = history.timeline;
      const before = timeline.weight;
      timeline.shrinkTo(before - excess);
      excess -= before - timeline.weight;
    }
    for (const [real, { history }] of open.slice(0, -1)) {
      if (excess <= 0) return;
      this.#open.delete(real);
      excess -= history.timeline.weight;
    }
  }

  #collectNews(): void {
    for (const [real, { shown, history }] of this.#open) {
      const states = history.timeline.takeNews();
      if (states.length === 0) continue;
      this.#store(real, states);
      this.#unrecorded.push({ path: shown, states });
    }
  }

  #store(real: string, states: readonly StoredState[]): void {
    const stored = this.#stored.get(real) ?? [];
    stored.push(...states);
    this.#stored.set(real, stored);
  }
}

function realPath(cwd: string, typed: string): string | undefined {
  try {
    return nameFile(cwd, typed).real;
  } catch {
    return undefined;
  }
}
