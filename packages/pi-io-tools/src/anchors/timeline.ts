import { linesOf } from "../text/document.ts";
import type { Snapshot } from "../text/snapshot.ts";
import type { Hunk } from "../text/splice.ts";
import { printOf } from "./prints.ts";
import { packLines, type StoredLine, type StoredState, unpackLines } from "./record.ts";
import { haveSameContent, type SeenLine, type Version } from "./version.ts";

/** Between our own edits a snapshot is needed only to suggest lines for a refused anchor. */
const RECENT_SNAPSHOTS = 4;
const MAX_WRITTEN_LINES = 5000;
const SEEN_LINE_BYTES = 300;

interface News {
  lines: { line: number; hash: string | undefined; seen: SeenLine }[];
  ambiguous?: string[];
}

/** The states that one file has had, and the lines of each that were seen. */
export class Timeline {
  readonly #versions: Version[] = [];
  /** What no record holds yet. */
  #news = new Map<Version, News>();
  /** Lines of the newest version whose twins have not been looked for. */
  #unsettled: number[] = [];
  #weight = 0;

  /** Roughly how much memory this holds, in bytes. */
  get weight(): number {
    return this.#weight;
  }

  get head(): Version {
    const head = this.#versions.at(-1);
    if (!head) throw new Error("A file must be observed before its anchors are used.");
    return head;
  }

  /** Takes note of the file as it is now. One that is too large to hold has only a stamp. */
  observe(snapshot: Snapshot | undefined, stamp?: string): void {
    this.#reach({ digest: snapshot?.digest, stamp, lineCount: snapshot?.document.lineCount });
    if (!snapshot) return;
    this.#weight += snapshot.bytes.length - (this.head.snapshot?.bytes.length ?? 0);
    this.head.snapshot = snapshot;
  }

  /** Our own tools changed the file: these lines of it, or else all. */
  recordChange(snapshot: Snapshot, hunks?: readonly Hunk[]): void {
    if (hunks) {
      this.#newsOf(this.head);
      this.head.hunks = hunks;
    }
    this.observe(snapshot);
    this.#newsOf(this.head);
    if (!hunks) this.markKnownWhole();
    const { document } = snapshot;
    const written = (hunks ?? [{ newStart: 1, newEnd: document.lineCount + 1 }]).flatMap(({ newStart, newEnd }) =>
      linesOf({ first: newStart, last: newEnd - 1 }),
    );
    for (const line of written.slice(0, MAX_WRITTEN_LINES)) this.see(line, document.line(line));
    const past = this.#versions.at(-1 - RECENT_SNAPSHOTS);
    if (past?.hunks && (past.previous?.hunks || !past.previous)) this.#dropSnapshot(past);
  }

  /** `hash` is that of the anchor with which it is shown. */
  see(line: number, text: string, hash?: string): void {
    const { head } = this;
    let seen = head.seen.get(line);
    if (!seen) {
      seen = { print: printOf(text), mayHaveTwin: true };
      head.seen.set(line, seen);
      this.#unsettled.push(line);
      this.#weight += SEEN_LINE_BYTES;
    }
    this.#newsOf(head).lines.push({ line, hash, seen });
  }

  markKnownWhole(): void {
    this.head.isKnownWhole = true;
    this.#newsOf(this.head);
  }

  markAmbiguous(anchor: string): void {
    const news = this.#newsOf(this.head);
    news.ambiguous = [...(news.ambiguous ?? []), anchor];
  }

  /** What has happened since this was last called. */
  takeNews(): StoredState[] {
    this.#settle();
    const states = [...this.#news].map(([{ digest, stamp, lineCount, isKnownWhole, hunks }, { lines, ambiguous }]) => {
      const anchored = new Set(lines.filter(({ hash }) => hash).map(({ line }) => line));
      const stored = lines
        .filter(({ line, hash }) => hash || !anchored.has(line))
        .map(({ line, hash, seen }) => ({ line, hash, ...seen }));
      return { digest, stamp, lineCount, isKnownWhole, hunks, ambiguous, runs: packLines(stored) };
    });
    this.#news = new Map();
    return states;
  }

  /** Takes in a state from a record, which becomes the newest, and returns its lines. */
  restore({ digest, stamp, lineCount, isKnownWhole, hunks, runs }: StoredState): StoredLine[] {
    this.#reach({ digest, stamp, lineCount });
    const { head } = this;
    head.hunks = hunks;
    head.isKnownWhole ||= isKnownWhole;
    const lines = unpackLines(runs);
    const known = head.seen.size;
    for (const { line, print, mayHaveTwin } of lines) head.seen.set(line, { print, mayHaveTwin });
    this.#weight += (head.seen.size - known) * SEEN_LINE_BYTES;
    return lines;
  }

  /** Forgets the content of the oldest states. Their anchors are then placed by the lines that were seen. */
  shrinkTo(weight: number): void {
    for (const version of this.#versions.slice(0, -1)) if (this.#weight > weight) this.#dropSnapshot(version);
  }

  #reach(state: Pick<Version, "digest" | "stamp" | "lineCount">): void {
    const previous = this.#versions.at(-1);
    if (previous && !previous.hunks && haveSameContent(previous, state)) {
      previous.digest ??= state.digest;
      previous.lineCount ??= state.lineCount;
      previous.stamp = state.stamp ?? previous.stamp;
      return;
    }
    this.#settle();
    const version: Version = { ...state, seen: new Map(), previous };
    if (previous) previous.next = version;
    this.#versions.push(version);
  }

  // One pass over the file serves all the lines of a result.
  #settle(): void {
    const lines = this.#unsettled.splice(0);
    const document = lines.length > 0 ? this.head.snapshot?.document : undefined;
    if (!document) return;
    const counts = new Map(lines.map((line) => [document.line(line), 0]));
    for (const text of document.lines) {
      const count = counts.get(text);
      if (count !== undefined) counts.set(text, count + 1);
    }
    for (const line of lines) {
      (this.head.seen.get(line) as SeenLine).mayHaveTwin = counts.get(document.line(line)) !== 1;
    }
  }

  #newsOf(version: Version): News {
    const news = this.#news.get(version) ?? { lines: [] };
    this.#news.set(version, news);
    return news;
  }

  #dropSnapshot(version: Version): void {
    this.#weight -= version.snapshot?.bytes.length ?? 0;
    version.snapshot = undefined;
  }
}
