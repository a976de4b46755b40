import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { WorkbenchMember } from "./workbench.ts";

/** A working tree, untracked files included, held as a git tree outside the user's repository. Plain JSON. */
export interface TreeSnapshot {
  /** The top of the working tree. */
  root: string;
  tree: string;
  /** Holds the objects that the repository itself lacks. */
  objectDirectory: string;
  /** The commit that was checked out; absent on an unborn branch. */
  head?: string;
  /** Untracked files too large to copy. The tree holds a stand-in for each, which is not its content. */
  leftOut?: string[];
}

export interface ReviewRequest {
  /** The asker's live context, for the model and the working directory. Valid until the answer. */
  ctx: ExtensionContext;
  /** The change to review is everything between this and the working tree as it is now. */
  baseline: TreeSnapshot;
  /** Paths that already held uncommitted work when the baseline was taken. */
  dirtyAtStart: string[];
  /** What the change is meant to do, such as the approved plan. */
  intent?: string;
  /** Has each finding's verifier try to reproduce it. The first release of pi-review ignores this and the next three. */
  prove?: boolean;
  /** What the implementer said of the last answer's findings. The verifier of each that is still open is told. */
  objection?: string;
  /** Reviews the whole change. Otherwise a second request with one baseline covers only what has changed since. */
  full?: boolean;
  /** Files and folders that are no part of the change, from the top of the working tree. */
  exclude?: string[];
  signal: AbortSignal;
  /** Called only when a reviewer really did something, never by a timer. `details` has a line for each reviewer and finding. */
  onProgress(status: string, details?: string[]): void;
}

export interface ReviewFinding {
  /** Such as `F1`, as `/findings` knows it. The first release of pi-review does not give it. */
  id?: string;
  title: string;
  severity: "critical" | "high" | "medium" | "low";
  blocking: boolean;
  /** Relative to the top of the working tree. */
  file: string;
  line: number;
  anchor?: string;
  scenario: string;
  evidence: string;
  expected: string;
  fix: string;
  acceptance: string[];
  verdict: "confirmed" | "plausible" | "unverified";
  /** Present when proof was asked for. `output` is what the command printed on the change. */
  proof?: { status: "reproduced" | "not-reproduced" | "not-run"; reason: string; command?: string; output?: string };
}

/** Paths are relative to the top of the working tree. */
export interface ReviewCoverage {
  /** The files whose changes the reviewers were given. */
  files: string[];
  skipped: { path: string; reason: string }[];
}

export interface ReviewAnswer {
  /** `empty`: nothing reviewable changed. `incomplete`: a reviewer failed, so a lack of findings proves nothing. */
  status: "complete" | "incomplete" | "empty";
  /** Without those that were refuted, or that the user dismissed. */
  findings: ReviewFinding[];
  /** Why the review is incomplete or empty. */
  problems: string[];
  reportPath?: string;
  /** The first release of pi-review does not give it. */
  coverage?: ReviewCoverage;
  /** How many findings the user has dismissed, and how many of the last answer's are gone. */
  dismissed?: number;
  resolved?: number;
}

export interface OpenFindingsAnswer {
  /** Outside a terminal nothing opens, and this is `closed` at once. */
  next: "closed" | "another-pass";
  /** Those that stand now. */
  findings: ReviewFinding[];
  dismissed: number;
}

export interface ToolCall {
  toolName: string;
  input: Record<string, unknown>;
}

export interface CallEffect {
  /** `read`: changes nothing in the project. `write`: does. `unknown`: may. */
  effect: "read" | "write" | "unknown";
  /** What it would do, as a clause for the user. */
  reason?: string;
}

export interface StaticFindingsRequest {
  /** The top of the working tree. */
  cwd: string;
  /** The commit that the working tree is compared with. */
  base: string;
  signal?: AbortSignal;
}

export interface StaticFinding {
  kind: string;
  message: string;
  /** Relative to the request's `cwd`. */
  file: string;
  line?: number;
  anchor?: string;
}

export interface StaticFindingsAnswer {
  /** The analyser and its version. */
  source: string;
  /** Only what the change introduced. */
  findings: StaticFinding[];
  /** Ways in which the analysis fell short. */
  degraded: string[];
}

export interface ShownFile {
  /** Absolute. */
  path: string;
  /** The whole file as it was read, with its line endings and any byte order mark. */
  text: string;
  anchors: string[];
}

export interface ReferencesRequest {
  /** Absolute. */
  path: string;
  name: string;
  /** A line of that file that holds the name. Needed where the file has several things of that name. */
  line?: number;
  signal?: AbortSignal;
}

export interface Reference {
  /** Absolute, with links resolved. */
  path: string;
  line: number;
  /** `import` also stands for a line that only exports the name. */
  role: "declaration" | "import" | "use";
  /** False for a line that has the name, and that the language server could not place. */
  isProven: boolean;
}

export interface ReferencesAnswer {
  references: Reference[];
  /** Why there may be more. Empty when the search was complete. */
  gaps: string[];
}

/** Every message between packages, by name. A field may be added within a version; any other change needs a new one. */
export interface Messages {
  /** pi-plan asks pi-review whether it is there. */
  reviewAvailable: { request: Record<string, never>; answer: true };
  /** pi-plan asks pi-review. */
  review: { request: ReviewRequest; answer: ReviewAnswer };
  /** pi-plan asks pi-review to let the user work through the last review of this branch. */
  openFindings: { request: { ctx: ExtensionContext; signal?: AbortSignal }; answer: OpenFindingsAnswer };
  /** pi-plan asks; only the tool's owner answers. */
  callEffect: { request: ToolCall; answer: CallEffect };
  /** pi-review asks pi-plan before it starts child agents. */
  planMode: { request: Record<string, never>; answer: { active: boolean } };
  /** pi-review asks pi-fallow. */
  staticFindings: { request: StaticFindingsRequest; answer: StaticFindingsAnswer };
  /** pi-fallow asks pi-io-tools what `refs` finds. */
  references: { request: ReferencesRequest; answer: ReferencesAnswer };
  /** pi-fallow and pi-review tell pi-io-tools. */
  anchorsShown: { request: { files: ShownFile[] }; answer: true };
  /** Any package asks, and every package answers. */
  workbench: { request: Record<string, never>; answer: WorkbenchMember };
}

export type MessageName = keyof Messages;

/** Packages are installed and updated apart, so every one of these is an ordinary case. */
export type Reply<T> =
  | { status: "answered"; value: T }
  | { status: "absent" }
  | { status: "incompatible"; version: unknown }
  | { status: "failed"; reason: string };

/** What travels on the bus. Its shape is the same in every version. */
export interface Envelope {
  version: number;
  request: unknown;
  /** Called during `emit`, so the asker knows at once whether anyone is there and needs no timeout. */
  reply(version: number, answer?: unknown): void;
}
