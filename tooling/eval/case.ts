/** A small change to one file. The cases and their labels are model-written. */
export interface Case {
  name: string;
  file: string;
  before: string;
  after: string;
  /** Unchanged files that a reviewer needs in order to judge the change. */
  context?: Record<string, string>;
  /** Absent for a clean change. */
  bug?: {
    angle: string;
    /** The first and last line of `after` that a finding may cite. */
    lines: [number, number];
    /** A finding must say something like this, so that a different complaint about the same line earns nothing. */
    says: RegExp;
  };
}

interface Recipe extends Omit<Case, "before" | "after" | "bug"> {
  /** The file, with each edit written as `«old text→new text»`. */
  source: string;
  bug?: { angle: string; says: RegExp };
}

const EDIT = /«([^→»]*)→([^»]*)»/g;

/** Spells out a case. A planted bug is in its first edit; later edits are harmless. */
export function change({ source, bug, ...rest }: Recipe): Case {
  const text = `${source.trim()}\n`;
  const [first] = text.matchAll(EDIT);
  if (!first) throw new Error(`The case ${rest.name} has no edit.`);
  const line = text.slice(0, first.index).split("\n").length;
  const lines: [number, number] = [line, line + (first[2] ?? "").split("\n").length - 1];
  return { ...rest, before: text.replace(EDIT, "$1"), after: text.replace(EDIT, "$2"), bug: bug && { ...bug, lines } };
}
