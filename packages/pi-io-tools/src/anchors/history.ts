import { type Anchor, formatAnchor, HASH_COUNT, lineHash } from "pi-workbench-core/anchors/anchor";
import type { LineRange } from "../text/document.ts";
import type { StoredState } from "./record.ts";
import { Timeline } from "./timeline.ts";
import { type Crossing, forEditing, forShowing, type Place, staysIntact, type Trace, trace } from "./trace.ts";
import { findUnseen, type Unseen } from "./unseen.ts";
import { type Version, wasSeen } from "./version.ts";

type Resolution =
  { status: "found"; line: number; drifted: boolean } | { status: "replaced" | "lost" | "ambiguous" | "unknown" };

/** Which line each anchor of one file was issued for. The methods work on the newest state of `timeline`. */
export class FileHistory {
  readonly timeline = new Timeline();
  /** Each place at which an anchor was shown, oldest first. All are one line. */
  readonly #showings = new Map<string, Place[]>();
  readonly #ambiguous = new Set<string>();
  /** The version whose unseen changes a refusal has listed in full. */
  #warnedOf: Version | undefined;

  constructor(stored: readonly StoredState[] = []) {
    for (const state of stored) {
      for (const { line, hash } of this.timeline.restore(state)) if (hash) this.#addShowing({ line, hash });
      for (const anchor of state.ambiguous ?? []) this.#ambiguous.add(anchor);
    }
  }

  /** The anchor for a line. One that was issued for any other line is never used again. */
  issue(line: number, text: string): string {
    for (let salt = 0; salt < HASH_COUNT; salt++) {
      const anchor = { line, hash: lineHash(text, salt) };
      if (this.#isFreeFor(anchor, forShowing)) return this.#show(anchor, text);
    }
    throw new Error(`Line ${line} has had all ${HASH_COUNT} of its anchors in this session; start a new one.`);
  }

  /** Records an anchor that another package showed. It cannot salt, so it may have issued a twin of ours. */
  adopt(anchor: Anchor, text: string): void {
    if (this.#isFreeFor(anchor, forEditing)) {
      this.#show(anchor, text);
      return;
    }
    this.#ambiguous.add(formatAnchor(anchor));
    this.timeline.markAmbiguous(formatAnchor(anchor));
  }

  wasIssued(anchor: string): boolean {
    return this.#showings.has(anchor);
  }

  resolve(anchor: Anchor): Resolution {
    if (this.#ambiguous.has(formatAnchor(anchor))) return { status: "ambiguous" };
    const traced = this.#trace(anchor, forEditing);
    if (!traced) {
      const text = this.timeline.head.snapshot?.document.lines[anchor.line - 1];
      const stands = text !== undefined && lineHash(text) === anchor.hash;
      return stands ? { status: "found", line: anchor.line, drifted: false } : { status: "unknown" };
    }
    const { status, places } = traced;
    if (status !== "found") return { status };
    const drifted = places.some(
      ({ version, line }, index) => !version.hunks && (places[index + 1]?.line ?? line) !== line,
    );
    return { status, line: (places.at(-1) as Place).line, drifted };
  }

  /** What is remembered of the line that an anchor was shown for. */
  shownAs(anchor: Anchor): { text: string | undefined; print: number | undefined } {
    const version = this.#showings.get(formatAnchor(anchor))?.at(-1)?.version;
    return { text: version?.snapshot?.document.line(anchor.line), print: version?.seen.get(anchor.line)?.print };
  }

  /** Whether the lines of `range`, which ends at `anchor` on the given side, are still what stood beside it. */
  isRangeIntact(anchor: Anchor, side: keyof LineRange, range: LineRange): boolean {
    const showings = this.#showings.get(formatAnchor(anchor)) ?? [];
    const rangeAt = (line: number): LineRange => ({
      first: range.first + line - range[side],
      last: range.last + line - range[side],
    });
    // Seeing only the ends again says nothing of what lies between them.
    const basis = showings.findLast(({ version, line }) => wasSeen(version, rangeAt(line))) ?? showings[0];
    return !basis || staysIntact(trace(basis, forEditing), rangeAt);
  }

  unseen(): Unseen {
    return findUnseen(this.timeline.head);
  }

  /** A refusal has shown what changed. That counts once the model reads the file again, whichever part it then gets. */
  noteWarning(): void {
    this.#warnedOf = this.timeline.head;
  }

  noteRereading(): void {
    if (this.#warnedOf === this.timeline.head) this.timeline.markKnownWhole();
  }

  #isFreeFor(anchor: Anchor, cross: Crossing): boolean {
    if (this.#ambiguous.has(formatAnchor(anchor))) return false;
    const traced = this.#trace(anchor, cross);
    return !traced || (traced.status === "found" && traced.places.at(-1)?.line === anchor.line);
  }

  #trace(anchor: Anchor, cross: Crossing): Trace | undefined {
    let traced: Trace | undefined;
    for (const showing of this.#showings.get(formatAnchor(anchor))?.toReversed() ?? []) {
      traced = trace(showing, cross);
      // Without a snapshot, an earlier result may have shown more of the line's neighbours than a later one.
      if (traced.status !== "lost" || showing.version.snapshot || cross === forShowing) break;
    }
    return traced;
  }

  #show(anchor: Anchor, text: string): string {
    this.timeline.see(anchor.line, text, anchor.hash);
    this.#addShowing(anchor);
    return formatAnchor(anchor);
  }

  #addShowing(anchor: Anchor): void {
    const version = this.timeline.head;
    const showings = this.#showings.get(formatAnchor(anchor)) ?? [];
    if (showings.at(-1)?.version !== version) showings.push({ version, line: anchor.line });
    this.#showings.set(formatAnchor(anchor), showings);
  }
}
