import { type Anchor, formatAnchor, HASH_COUNT, lineHash } from "pi-workbench-core/anchors";
import { type LineRange, linesOf, type TextDocument } from "../text/document.ts";
import type { Snapshot } from "../text/snapshot.ts";
import { followLine, type Hunk } from "../text/splice.ts";
import { Drift } from "./relocate.ts";
import { locateSighting, type Sighting } from "./sighting.ts";

/** One state of a file. */
interface Version {
  /** Dropped from old versions when memory is short. */
  snapshot: Snapshot | undefined;
  shown: Set<number>;
  next?: Version;
  /** Our own change, which led to `next`. Without it, something else changed the file. */
  hunks?: readonly Hunk[];
  drift?: { to: Version; value: WeakRef<Drift> };
}

interface Showing {
  version: Version;
  line: number;
}

/** What an issued anchor stands for. */
type Issue = { kind: "shown"; showings: Showing[] } | { kind: "sighted"; sighting: Sighting } | { kind: "ambiguous" };

type Resolution =
  { status: "found"; line: number; drifted: boolean } | { status: "replaced" | "lost" | "ambiguous" | "unknown" };

const ISSUE_BYTES = 250;

/** Which line each anchor of one file was issued for, and how the file has changed since. */
export class FileHistory {
  readonly #issues = new Map<string, Issue>();
  readonly #versions: Version[] = [];
  #snapshotBytes = 0;

  constructor(sightings: ReadonlyMap<string, Sighting> = new Map()) {
    for (const [anchor, sighting] of sightings) this.#issues.set(anchor, { kind: "sighted", sighting });
  }

  /** Roughly how much memory this holds, in bytes. */
  get weight(): number {
    return this.#snapshotBytes + this.#issues.size * ISSUE_BYTES;
  }

  /** Takes note of the file as it is now. The other methods work on the state last given here or to `recordChange`. */
  observe(snapshot: Snapshot, stamp?: string): void {
    const version = this.#versions.at(-1)?.snapshot?.bytes.equals(snapshot.bytes) ? this.#head : this.#append(snapshot);
    if (!stamp) return;
    for (const [anchor, issue] of this.#issues) {
      if (issue.kind === "sighted" && issue.sighting.stamp === stamp) this.#show(anchor, version, issue.sighting.line);
    }
  }

  recordChange(snapshot: Snapshot, hunks: readonly Hunk[]): void {
    this.#head.hunks = hunks;
    this.#append(snapshot);
  }

  /** The anchor for a line. One that was issued for any other line is never used again. */
  issue(line: number, text: string): string {
    const anchor = this.#freeAnchor(line, text, (issue) => this.#isIssuedFor(issue, line));
    this.#show(anchor, this.#head, line);
    return anchor;
  }

  /** The same for a line of a file that is too large to hold. */
  issueSighted(sighting: Sighting, text: string): string {
    const isSame = (issue: Issue): boolean => issue.kind === "sighted" && issue.sighting.stamp === sighting.stamp;
    const anchor = this.#freeAnchor(sighting.line, text, isSame);
    this.#issues.set(anchor, { kind: "sighted", sighting });
    return anchor;
  }

  /** Records an anchor that another package showed. It cannot salt, so it may have issued a twin of ours. */
  adopt(anchor: Anchor): void {
    const key = formatAnchor(anchor);
    const issue = this.#issues.get(key);
    if (issue && !this.#isIssuedFor(issue, anchor.line)) this.#issues.set(key, { kind: "ambiguous" });
    else this.#show(key, this.#head, anchor.line);
  }

  wasIssued(anchor: string): boolean {
    return this.#issues.has(anchor);
  }

  resolve(anchor: Anchor): Resolution {
    const issue = this.#issues.get(formatAnchor(anchor));
    if (issue) return this.#trace(issue, (drift, line) => drift.follow(line));
    const text = this.#document.lines[anchor.line - 1];
    const stands = text !== undefined && lineHash(text) === anchor.hash;
    return stands ? { status: "found", line: anchor.line, drifted: false } : { status: "unknown" };
  }

  /** The text that an anchor was shown with, while that is remembered. */
  textOf(anchor: Anchor): string | undefined {
    const issue = this.#issues.get(formatAnchor(anchor));
    if (issue?.kind === "sighted") return issue.sighting.run[issue.sighting.index];
    const showing = issue?.kind === "shown" ? issue.showings.at(-1) : undefined;
    return showing?.version.snapshot?.document.line(showing.line);
  }

  /**
   * Whether the lines of `range`, which ends at `anchor` on the given side, are still what was seen beside it.
   * `keptLength` says that its two anchors are as far apart as their numbers.
   */
  isRangeIntact(anchor: Anchor, side: keyof LineRange, range: LineRange, keptLength: boolean): boolean {
    const issue = this.#issues.get(formatAnchor(anchor));
    const now = this.#document.slice(range);
    const shift = (line: number): number => line - range[side] + range.first;
    if (issue?.kind === "sighted") {
      const { run, index } = issue.sighting;
      return now.every((text, offset) => (run[shift(index) + offset] ?? (keptLength && text)) === text);
    }
    if (issue?.kind !== "shown") return true;
    const rangeAt = ({ line }: Showing): LineRange => ({ first: shift(line), last: shift(line) + now.length - 1 });
    // Seeing only the ends again says nothing of what lies between them.
    const basis =
      issue.showings.findLast((showing) => wasShown(showing.version, rangeAt(showing))) ?? issue.showings[0];
    const then = basis?.version.snapshot?.document.slice(rangeAt(basis));
    return then?.length === now.length && then.every((text, index) => text === now[index]);
  }

  /** Whether something else has changed these lines since their first line was shown. */
  hasUnseenChange(range: LineRange): boolean {
    const earlier = this.#versions.findLast(
      (version) => version !== this.#head && (version.hunks || version.shown.size > 0),
    );
    const then = earlier?.snapshot?.document;
    if (!earlier || !then || earlier.hunks || wasShown(this.#head, range)) return false;
    const now = this.#document.slice(range);
    const starts = [...earlier.shown].filter((line) => then.line(line) === now[0] && earlier.shown.has(line + 1));
    return starts.length > 0 && !starts.some((line) => now.every((text, offset) => then.line(line + offset) === text));
  }

  /** Forgets the content of the oldest states. Anchors from them still follow our own edits, but no outside change. */
  shrinkTo(weight: number): void {
    for (const version of this.#versions.slice(0, -1)) {
      if (this.weight <= weight) return;
      this.#snapshotBytes -= version.snapshot?.bytes.length ?? 0;
      version.snapshot = undefined;
    }
  }

  get #head(): Version {
    const head = this.#versions.at(-1);
    if (!head) throw new Error("A file must be observed before its anchors are used.");
    return head;
  }

  get #document(): TextDocument {
    return (this.#head.snapshot as Snapshot).document;
  }

  #append(snapshot: Snapshot): Version {
    const version: Version = { snapshot, shown: new Set() };
    if (this.#versions.length > 0) this.#head.next = version;
    this.#versions.push(version);
    this.#snapshotBytes += snapshot.bytes.length;
    return version;
  }

  #show(anchor: string, version: Version, line: number): void {
    const issue = this.#issues.get(anchor);
    if (issue?.kind !== "shown") this.#issues.set(anchor, { kind: "shown", showings: [{ version, line }] });
    else if (issue.showings.at(-1)?.version !== version) issue.showings.push({ version, line });
    version.shown.add(line);
  }

  #freeAnchor(line: number, text: string, isSameLine: (issue: Issue) => boolean): string {
    for (let salt = 0; salt < HASH_COUNT; salt++) {
      const anchor = formatAnchor({ line, hash: lineHash(text, salt) });
      const issue = this.#issues.get(anchor);
      if (!issue || isSameLine(issue)) return anchor;
    }
    throw new Error(`Line ${line} has had all ${HASH_COUNT} of its anchors in this session; start a new one.`);
  }

  // The same text and context at the same number need no diff, which would be run for every line of a result.
  #isIssuedFor(issue: Issue, line: number): boolean {
    const resolution = this.#trace(issue, (drift, from) => drift.recognise(from));
    return resolution.status === "found" && resolution.line === line;
  }

  #trace(issue: Issue, cross: (drift: Drift, line: number) => number | undefined): Resolution {
    if (issue.kind === "ambiguous") return { status: "ambiguous" };
    if (issue.kind === "sighted") {
      const line = locateSighting(issue.sighting, this.#document);
      return line ? { status: "found", line, drifted: line !== issue.sighting.line } : { status: "lost" };
    }
    let { version, line } = issue.showings.at(-1) as Showing;
    let drifted = false;
    while (version.next) {
      let to = version.next;
      // Outside changes in a row count as one, so a file that went away and came back is unchanged.
      while (!version.hunks && to.next && !to.hunks) to = to.next;
      const place = version.hunks ? followLine(version.hunks, line) : crossDrift(version, to, line, cross);
      if (place === undefined) return { status: version.hunks ? "replaced" : "lost" };
      drifted ||= !version.hunks && place !== line;
      [version, line] = [to, place];
    }
    return { status: "found", line, drifted };
  }
}

function wasShown(version: Version, range: LineRange): boolean {
  return range.last - range.first < version.shown.size && linesOf(range).every((line) => version.shown.has(line));
}

function crossDrift(
  from: Version,
  to: Version,
  line: number,
  cross: (drift: Drift, line: number) => number | undefined,
): number | undefined {
  if (!from.snapshot || !to.snapshot) return undefined;
  if (from.snapshot.bytes.equals(to.snapshot.bytes)) return line;
  const known = from.drift?.to === to ? from.drift.value.deref() : undefined;
  const drift = known ?? new Drift(from.snapshot.document, to.snapshot.document);
  if (!known) from.drift = { to, value: new WeakRef(drift) };
  return cross(drift, line);
}
