import type { ExtensionAPI, ExtensionContext, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { currentChoice, type ModelChoice, type ModeStore, type ThinkingLevel } from "../state.ts";
import { LEVELS, levelFile, readLevel, saveLevel } from "./level-file.ts";

type ModelIdentity = Omit<ModelChoice, "level">;

/** Whether Pi was started with a thinking level, as every child agent is. */
export function hasLevelArgument(): boolean {
  return process.argv.some(
    (word, index) =>
      /^--thinking(?:=|$)/.test(word) ||
      (process.argv[index - 1] === "--model" && LEVELS.some((level) => word.endsWith(`:${level}`))),
  );
}

export function isSameModel(a: ModelIdentity | undefined, b: ModelIdentity | undefined): boolean {
  return a?.provider === b?.provider && a?.id === b?.id;
}

/** Remembers the user's thinking level for each model, once for planning and once for normal work. */
export class ThinkingLevels {
  readonly #pi: ExtensionAPI;
  readonly #store: ModeStore;
  readonly #reported = new Set<string>();
  /** What was last in force. Pi also announces our own changes and those of a model switch; only the user's differ from this. */
  #known: ModelChoice | undefined;

  constructor(pi: ExtensionAPI, store: ModeStore, atStart: ModelChoice | undefined) {
    this.#pi = pi;
    this.#store = store;
    this.#known = atStart;
  }

  current(ctx: ExtensionContext): ModelChoice | undefined {
    return currentChoice(this.#pi, ctx);
  }

  /** A session that has a history keeps its own level, and so does one whose level was given on the command line. */
  // fallow-ignore-next-line unused-class-member -- index.ts gets the instance through a lazy import.
  start(reason: SessionStartEvent["reason"], ctx: ExtensionContext): void {
    const isFresh = reason !== "reload" && !ctx.sessionManager.getBranch().some(({ type }) => type === "message");
    if (isFresh && !hasLevelArgument()) this.apply(ctx);
    else this.set(undefined, ctx);
  }

  /** Switches to the level saved for the current model and mode, or else to `fallback`. */
  apply(ctx: ExtensionContext, fallback?: ThinkingLevel): void {
    this.set(this.#withFile(ctx.model, ctx, readLevel) ?? fallback, ctx);
  }

  /** Changes the level without remembering it. */
  set(level: ThinkingLevel | undefined, ctx: ExtensionContext): void {
    this.#known = undefined;
    if (level) this.#pi.setThinkingLevel(level);
    this.#known = this.current(ctx);
  }

  noteChange(now: ModelChoice | undefined, ctx: ExtensionContext): void {
    const level = now?.level;
    if (!level || !isSameModel(now, this.#known) || level === this.#known?.level) return;
    this.#known = now;
    this.#withFile(now, ctx, (path) => saveLevel(path, level));
  }

  #withFile<T>(model: ModelIdentity | undefined, ctx: ExtensionContext, use: (path: string) => T): T | undefined {
    try {
      return model && use(levelFile(model, this.#store.state.planning));
    } catch (error) {
      const message = `pi-plan cannot remember the thinking level: ${(error as Error).message}`;
      if (this.#reported.has(message)) return undefined;
      this.#reported.add(message);
      if (ctx.hasUI) ctx.ui.notify(message, "warning");
      else console.error(message);
      return undefined;
    }
  }
}
