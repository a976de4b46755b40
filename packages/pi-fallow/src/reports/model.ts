import type { Reference } from "pi-workbench-core/protocol";
import type { CommandName } from "../tool.ts";
import type { JsonObject } from "./json.ts";

export interface Place {
  /** Relative to the report's root. */
  path: string;
  line?: number;
  endLine?: number;
}

export type Category = "security" | "dead code" | "health" | "duplication" | "similar code" | "runtime" | "other";

/**
 * How sure and how serious a finding is. `fault`: something is broken. `clean-up`: true, and harmless as it stands.
 * `check`: it rests on what Fallow cannot see. `candidate`: a pattern matched, and nothing was verified.
 */
export type Standing = "fault" | "clean-up" | "check" | "candidate";

/** What a finding is counted under, in place of being listed. */
export type Fold = "tests" | "examples" | "benchmarks" | "fixtures" | "inherited";

export interface Doubt {
  /** Why the finding may be wrong. The same words for every finding with this doubt, so that they are said once. */
  why: string;
  /** The option or setting that would decide it for this finding. */
  settle: string;
}

/** One row of a report: a finding, or a record that only informs. */
export interface Entry {
  /** Fallow's issue type where it has one, such as `unused-export`. */
  type: string;
  section: string;
  category: Category;
  /** In Fallow's own word. Empty where it gives none. */
  severity: string;
  subject: string;
  /** A few words for the entry's own line. */
  note: string;
  /** For a long page, where one `legend` explains many bare notes, and one `heading` serves the entries that share it. */
  brief?: { note: string; legend?: string; heading?: string; subject?: string; countsPlaces?: true };
  /** Sentences, which entries of one kind often share. */
  evidence: string;
  action: string;
  standing: Standing;
  doubt?: Doubt;
  fold?: Fold;
  places: Place[];
  /** `chain`: each place imports the next, and the last the first. `copies`: the places hold like code. */
  relation?: "chain" | "copies";
  /** Set only where Fallow's ID survives a shift of lines. */
  stableId?: string;
  /** Orders entries of one section and severity: the highest comes first. */
  weight: number;
  /** How an audit or a comparison classed it. */
  status?: "introduced" | "worsened" | "inherited" | "new" | "unchanged" | "resolved" | "unavailable";
  autoFixable: boolean;
  raw: JsonObject;
}

/** What a reader makes of one kind of Fallow document. */
export interface Reading {
  /** Replaces the count of findings, for a report that answers another question. */
  headline?: string;
  /** Follows the headline in brackets, where there is room. */
  headlineDetail?: string;
  /** Short statements that follow the headline. */
  answer: string[];
  findings: Entry[];
  /** Scores, references, fixes and the like. Never counted as findings, and never selectable. */
  records: Entry[];
  /** The files that the run wrote, relative to its root. */
  writtenFiles?: string[];
}

export interface Degradation {
  message: string;
  /**
   * `partial`: the run did not do what was asked. `unexamined`: it did, but could not see all of the project.
   * `project`: it left nothing out, but the project's state may mislead it.
   */
  kind: "partial" | "unexamined" | "project";
  /** The file or folder that was not examined. */
  path?: string;
  /** Fallow's name for the reason, which many paths may share. */
  cause?: string;
}

/** The lines on which an export's own file names it, other than to declare or export it. */
export interface OwnUses {
  isDeclared: boolean;
  /** What the file calls it, and the first line that declares that. */
  localName?: string;
  declaredAt?: number;
  uses: number[];
  /** In a string or as a property, as in `this.name()` or a template's attribute. */
  possibleUses?: number[];
  /** In a comment. */
  mentions: number[];
}

/** What pi-io-tools' `refs` found for a traced name, apart from its own declaration. */
export interface Callers {
  label: string;
  /** With paths relative to the report's root. */
  references: Reference[];
  omitted: number;
  gaps: string[];
  failure?: string;
}

/** How a run went. Saved in the report under `pi_fallow`, so that the file alone is enough to read it again. */
export interface RunRecord {
  version: 1;
  command: CommandName;
  args: readonly string[];
  root: string;
  /** The larger project, when `root` is only a part of one. */
  partOf?: string;
  /** Milliseconds since the epoch. Lines in a file that has changed since then cannot be trusted. */
  startedAt: number;
  exitCode: number;
  /** What Fallow printed on standard error. */
  stderr: string;
  /** Why a part of the run gave no result. */
  failures: string[];
  /** What was left out, where Fallow's document does not say. */
  gaps?: Degradation[];
  /** By `path:name`. An export whose file could not be searched is not among them. */
  ownUses?: Record<string, OwnUses>;
  /** Absent where nothing was asked, or no package answered. */
  callers?: Callers[];
  /** Fallow's configuration file, from `root`. Absent where there is none. */
  configFile?: string;
  /** Equal for runs with the same configuration files and base commit. */
  setupDigest?: string;
  /** The changed files, for a run that looked only at changes. Empty where they are not known. */
  narrowedTo?: string[];
}

/** Where the complete report is, or else why it could not be saved. */
export interface Saved {
  path?: string;
  digest?: string;
  saveFailure?: string;
}

export interface Report extends Reading, Saved {
  run: RunRecord;
  kind: string;
  fallowVersion: string;
  schemaVersion: string;
  degradations: Degradation[];
  /** Whether the records were asked for, or are extras to keep out of the way. */
  showRecords: boolean;
  /** Whether the folded findings were asked for. */
  isUnfolded: boolean;
}

const BLANK: Omit<Entry, "type" | "section"> = {
  category: "other",
  severity: "",
  subject: "",
  note: "",
  evidence: "",
  action: "",
  standing: "clean-up",
  places: [],
  weight: 0,
  autoFixable: false,
  raw: {},
};

export function createEntry(section: string, fields: Partial<Entry>): Entry {
  return { ...BLANK, type: fields.type ?? section.toLowerCase().replaceAll(" ", "-"), section, ...fields };
}
