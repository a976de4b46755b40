import { countOf } from "pi-workbench-core/host/text";
import type { Digest } from "./digest.ts";
import { detached, wrapList } from "./lines.ts";

/** One diagnostic of a compiler or a linter. */
export interface Problem {
  isError: boolean;
  /** `path:line`, perhaps with a column. Empty where it has none. */
  place: string;
  /** With its level and its code, as the tool wrote it. */
  message: string;
}

interface Group {
  at: number;
  first: Problem;
  notes: string[];
  places: Set<string>;
  count: number;
}

const MAX_NOTES = 6;
const MAX_GROUPS = 2000;
const MAX_FILES = 5000;
/** With more errors than this, places give way to counts by file. */
const MAX_PLACED = 100;
const MAX_WARNING_KINDS = 20;
const LABELS = { error: "Errors", warning: "Warnings" };

/** The diagnostics of a run. Those that say the same are given once, and what does not fit is counted by file. */
export class Problems {
  readonly #digest: Digest;
  readonly #levels = { error: new Tally(), warning: new Tally() };
  #open: (Problem & { at: number; notes: string[] }) | undefined;
  errors = 0;

  constructor(digest: Digest) {
    this.#digest = digest;
  }

  /** The diagnostic that is being read. A tool may give its place after its message. */
  get current(): Problem | undefined {
    return this.#open;
  }

  open(problem: Problem): void {
    this.close();
    this.errors += Number(problem.isError);
    this.#open = { ...problem, at: this.#digest.at, notes: [] };
  }

  /** A line that helps to understand the current diagnostic. */
  note(line: string): void {
    const open = this.#open;
    if (open?.isError && open.notes.length < MAX_NOTES) open.notes.push(detached(line));
    else this.#digest.noise("notes");
  }

  close(): void {
    const open = this.#open;
    this.#open = undefined;
    if (!open) return;
    const notes = open.notes.filter((note) => !/:\d+/.test(note)).map((note) => note.trim());
    const key = open.isError ? [open.message, ...notes].join("\n") : kindOf(open.message);
    this.#levels[open.isError ? "error" : "warning"].add(detached(key), open);
  }

  /** Gives them to the digest. */
  finish(): void {
    this.close();
    this.#giveErrors();
    this.#giveWarnings();
  }

  #giveErrors(): void {
    const digest = this.#digest;
    const { error } = this.#levels;
    const isPlaced = error.count <= MAX_PLACED;
    const room = { lines: 0.7 * digest.room.lines, bytes: 0.6 * digest.room.bytes };
    let shown = 0;
    for (const group of error.groups.values()) {
      const lines = linesOf(group, isPlaced);
      room.lines -= lines.length;
      room.bytes -= Buffer.byteLength(lines.join("\n"));
      if (shown > 0 && (room.lines < 0 || room.bytes < 0)) break;
      shown++;
      for (const line of lines) digest.main(line, group.at);
      for (const note of group.notes) digest.detail(note, group.at + 0.5);
    }
    const rest = error.groups.size - shown;
    if (rest > 0) digest.summary(`[${countOf(rest, "more kind")} of error not shown]`);
    if (rest > 0 || !isPlaced) for (const line of error.byFile(LABELS.error)) digest.summary(line);
  }

  #giveWarnings(): void {
    const digest = this.#digest;
    const { error, warning } = this.#levels;
    const kinds = [...warning.groups.values()];
    for (const group of kinds.slice(0, MAX_WARNING_KINDS)) digest.detail(linesOf(group, false).join(""), group.at);
    if (kinds.length > MAX_WARNING_KINDS) digest.detail(`[${kinds.length - MAX_WARNING_KINDS} more kinds of warning]`);
    // Beside errors, it matters little where the warnings are.
    if (error.count === 0 && warning.count > kinds.length)
      for (const line of warning.byFile(LABELS.warning)) digest.detail(line);
  }
}

class Tally {
  readonly groups = new Map<string, Group>();
  readonly #files = new Map<string, number>();
  count = 0;

  add(key: string, { at, notes, isError, place, message }: Problem & Pick<Group, "at" | "notes">): void {
    const first = { isError, place: detached(place), message: detached(message) };
    const group = this.groups.get(key) ?? { at, first, notes, places: new Set(), count: 0 };
    if (this.groups.size < MAX_GROUPS) this.groups.set(key, group);
    // Some tools print every diagnostic again at the end.
    if (place && group.places.has(place)) return;
    if (group.places.size <= MAX_FILES) group.places.add(first.place);
    group.count++;
    this.count++;
    const file = first.place.replace(/:[\d:[\],]*$/, "");
    if (file && (this.#files.size < MAX_FILES || this.#files.has(file)))
      this.#files.set(file, (this.#files.get(file) ?? 0) + 1);
  }

  byFile(label: string): string[] {
    return wrapList(
      `${label} by file:`,
      [...this.#files].map(([file, count]) => `${file} ${count}`),
    );
  }
}

function linesOf({ first, places, count }: Group, isPlaced: boolean): string[] {
  const line = first.place ? `${first.place}: ${first.message}` : first.message;
  if (count === 1) return [line];
  const others = [...places].slice(1).filter(Boolean);
  return isPlaced && others.length > 0
    ? [line, ...wrapList("  The same at:", others)]
    : [`${line} (and ${count - 1} more)`];
}

/** A warning's flag, or its words without the names in it. */
function kindOf(message: string): string {
  return /\[[\w=+-]+\]$/.exec(message)?.[0] ?? message.replace(/`[^`]*`|'[^']*'|‘[^’]*’|\d+/g, "");
}
