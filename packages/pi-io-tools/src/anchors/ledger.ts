import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { parseAnchor } from "pi-workbench-core/anchors";
import type { ShownFile } from "pi-workbench-core/protocol";
import { type FileName, MEGABYTE, nameFile } from "../files/locate.ts";
import { TextDocument } from "../text/document.ts";
import { Snapshot } from "../text/snapshot.ts";
import { FileHistory } from "./history.ts";
import { passagesByFile, sightingsIn } from "./transcript.ts";

/** A file as it is now, ready to be shown with anchors. */
export interface OpenFile extends FileName {
  snapshot: Snapshot;
  history: FileHistory;
}

const MAX_WEIGHT = 64 * MEGABYTE;

/** One session's memory of anchors. What it has forgotten, or never knew, it takes from the session's tool results. */
export class Ledger {
  readonly #cwd: string;
  readonly #entries: () => readonly SessionEntry[];
  readonly #maxWeight: number;
  /** The least recently used comes first. */
  readonly #histories = new Map<string, FileHistory>();
  #passages: Map<string, string[]> | undefined;

  constructor(cwd: string, entries: () => readonly SessionEntry[], maxWeight = MAX_WEIGHT) {
    this.#cwd = cwd;
    this.#entries = entries;
    this.#maxWeight = maxWeight;
  }

  history({ real }: FileName): FileHistory {
    this.#passages ??= passagesByFile(this.#entries(), this.#cwd);
    const history = this.#histories.get(real) ?? new FileHistory(sightingsIn(this.#passages.get(real) ?? []));
    this.#histories.delete(real);
    this.#histories.set(real, history);
    return history;
  }

  /** Use the result before the next `await`: another call may see a newer state of the file by then. */
  open(file: FileName, snapshot: Snapshot, stamp?: string): OpenFile {
    const history = this.history(file);
    history.observe(snapshot, stamp);
    return { real: file.real, shown: file.shown, snapshot, history };
  }

  /** Takes in anchors that another package showed. */
  adopt({ path, text, anchors }: ShownFile): void {
    const document = new TextDocument(text);
    const { history } = this.open(nameFile(this.#cwd, path), Snapshot.of(document));
    for (const anchor of anchors.map(parseAnchor))
      if (anchor && anchor.line <= document.lineCount) history.adopt(anchor);
  }

  wasIssuedAnywhere(anchor: string): boolean {
    return [...this.#histories.values()].some((history) => history.wasIssued(anchor));
  }

  /** Brings memory back within its bound. Call it between tool calls. */
  trim(): void {
    const histories = [...this.#histories];
    let excess = histories.reduce((sum, [, { weight }]) => sum + weight, 0) - this.#maxWeight;
    for (const [, history] of histories) {
      if (excess <= 0) return;
      const { weight } = history;
      history.shrinkTo(weight - excess);
      excess -= weight - history.weight;
    }
    for (const [real, { weight }] of histories.slice(0, -1)) {
      if (excess <= 0) return;
      this.#histories.delete(real);
      this.#passages = undefined;
      excess -= weight;
    }
  }
}
