// The names and the state that every start of Pi needs. All else in the package loads on first use.
import { join } from "node:path";
import { type ExtensionAPI, type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";

export const FLAG = { type: "boolean", description: "Start in plan mode" } as const;

export const COMMANDS = {
  plan: {
    description: "Plan a task with no changes to the project, or toggle plan mode: [task]",
    choices: [] as string[],
  },
  "plan-approve": {
    description: "Review a plan, or approve it: [current|new|flow] [plan file], or list",
    choices: ["current", "new", "flow", "list"],
  },
  flow: {
    description: "The implement, verify, review flow: status, stop or resume",
    choices: ["status", "stop", "resume"],
  },
};

export type PlanCommand = keyof typeof COMMANDS;

/** The types of our entries in a Pi session. */
export const ENTRY = {
  mode: "pi-plan:mode",
  flow: "pi-plan:flow",
  progress: "pi-plan:progress",
  reminder: "pi-plan:reminder",
  output: "pi-plan",
} as const;

export type ThinkingLevel = ReturnType<ExtensionAPI["getThinkingLevel"]>;

export interface Plan {
  /** Absolute. */
  path: string;
  text: string;
}

export interface ModelChoice {
  provider: string;
  id: string;
  level: ThinkingLevel | undefined;
}

/** Stored whole at each change. The last one on the session's current branch counts. */
export interface ModeState {
  version: 1;
  planning: boolean;
  /** The path of the latest plan, until it is approved. */
  draft?: string | undefined;
  /** The path of the revision before that. */
  previousDraft?: string | undefined;
  /** The plan as it read when it was approved. */
  approved?: Plan | undefined;
  /** Calls that the user has allowed for the rest of this planning. */
  allowed: string[];
  /** The first words of shell commands that the user has allowed for as long. */
  allowedPrefixes?: string[][] | undefined;
  /** Whether the user has chosen trial runs for as long. */
  triesCommands?: boolean | undefined;
  /** Pi's own tools that were switched on only for planning. */
  borrowedTools: string[];
  /** The model and thinking level before planning began. */
  before?: ModelChoice | undefined;
  /** What a fresh session takes over from the one that planned. */
  handoff?: ModelChoice | undefined;
  /** Set while `implementModel` stands in for the model that planned. */
  loan?: { planner: ModelChoice; builder: ModelChoice } | undefined;
}

export const INITIAL_MODE: ModeState = { version: 1, planning: false, allowed: [], borrowedTools: [] };

export function storageFolder(name: "thinking" | "baselines"): string {
  return join(getAgentDir(), "plan", name);
}

export function currentChoice(pi: ExtensionAPI, { model }: ExtensionContext): ModelChoice | undefined {
  return model && { provider: model.provider, id: model.id, level: pi.getThinkingLevel() };
}

export function latestEntry(ctx: ExtensionContext, type: string): unknown {
  const entry = ctx.sessionManager.getBranch().findLast((each) => each.type === "custom" && each.customType === type);
  return entry?.type === "custom" ? entry.data : undefined;
}

/** A session that holds a flow has a mode entry too. */
export function usesPlanning(ctx: ExtensionContext): boolean {
  return latestEntry(ctx, ENTRY.mode) !== undefined;
}

export class ModeStore {
  readonly #pi: ExtensionAPI;
  #state = INITIAL_MODE;

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
  }

  get state(): Readonly<ModeState> {
    return this.#state;
  }

  restore(ctx: ExtensionContext): void {
    const stored = latestEntry(ctx, ENTRY.mode) as Partial<ModeState> | undefined;
    // From a later format, keep at least the gate.
    const usable = stored?.version === 1 ? stored : { planning: stored?.planning === true };
    this.#state = { ...INITIAL_MODE, ...usable };
  }

  update(change: Partial<ModeState>): void {
    this.#state = { ...this.#state, ...change };
    this.#pi.appendEntry(ENTRY.mode, this.#state);
  }
}
