import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { isInside } from "pi-workbench-core/host";
import { messageOf } from "pi-workbench-core/host/text";
import type { QueryContext } from "../bindings/query.ts";
import { repositoryAround } from "../files/find-up.ts";
import { languageOf } from "../languages/index.ts";
import type { ServerSpec } from "../lsp/spec.ts";
import { areasOf, graphOf } from "./area.ts";
import { checkChange, checkFiles } from "./check.ts";
import { Findings, type FoundError } from "./findings.ts";

/** What has been learnt about the last writes since the model was last told. */
export interface News {
  errors: FoundError[];
  /** Only for reasons that have not been given before. */
  unchecked: Findings["unchecked"];
  checkers: string[];
  commands: string[];
  /** `partial`: some file could not be checked. `clean`: all were, and none has gained an error. */
  status: "running" | "clean" | "failed" | "partial";
}

interface Check {
  before: Map<string, string>;
  findings: Findings;
  /** Errors that the model knows of, perhaps from a check that this one replaced. */
  told: FoundError[];
  isDone: boolean;
  done: Promise<void>;
}

/** Checks what `edit` and `write` have changed, in the background, and hands over each finding once. */
export class WriteWatch {
  readonly #context: QueryContext;
  readonly #reasonsGiven = new Set<string>();
  readonly #started = new Set<ServerSpec>();
  /** What each file held before its first write that no check has taken up. */
  #written = new Map<string, string>();
  #check: Check | undefined;

  /** The context's signal ends all work, as at the end of the session. */
  constructor(context: QueryContext) {
    this.#context = context;
  }

  get hasUncheckedWrites(): boolean {
    return this.#written.size > 0;
  }

  noteWrite(path: string, before: Buffer | undefined): void {
    if (languageOf(path) && !this.#written.has(path)) this.#written.set(path, before?.toString() ?? "");
  }

  /** Starts the file's server and has it load the project, so that the first write need not wait for that. */
  async warmUp(path: string): Promise<void> {
    const spec = (await languageOf(path)?.bindings?.())?.server;
    if (!spec || spec.isHeavy || this.#started.has(spec) || !this.#isInProject(path)) return;
    this.#started.add(spec);
    const findings = new Findings();
    const [area] = await areasOf([path], findings, this.#context);
    if (!area) {
      this.#started.delete(spec);
      return;
    }
    await area.workspace.run(area.project.files, this.#context, () => graphOf(area));
    area.workspace.onStop(() => this.#started.delete(spec));
    if (!this.#check) await checkFiles([path], { withImporters: false }, findings, this.#context);
  }

  /** Checks the writes so far. A check that has not been reported is out of date, so its files are taken in. */
  start(): void {
    const before = new Map([...this.#written, ...(this.#check?.before ?? [])]);
    this.#written = new Map();
    const findings = new Findings();
    const outside = [...before.keys()].filter((path) => !this.#isInProject(path));
    findings.skip(outside, "it is outside the project");
    for (const path of outside) before.delete(path);

    const context = { ...this.#context, isAbandoned: () => this.#check?.findings !== findings };
    const done = checkChange({ before }, findings, context)
      .catch((error) => findings.skip([...before.keys()], messageOf(error)))
      .then(() => {
        check.isDone = true;
      });
    const check: Check = { before, findings, told: this.#check?.told ?? [], isDone: false, done };
    this.#check = check;
  }

  /** Resolves when the running check ends, at the deadline, or on `signal`. */
  async wait(deadlineMs: number, signal: AbortSignal | undefined): Promise<void> {
    if (signal?.aborted) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    const stop = (): void => resolve();
    const timer = setTimeout(stop, deadlineMs);
    signal?.addEventListener("abort", stop);
    await Promise.race([this.#check?.done, promise]);
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }

  takeNews(): News | undefined {
    const check = this.#check;
    if (!check) return undefined;
    const { findings, told, isDone } = check;
    const known = Map.groupBy(told, keyOf);
    const errors = findings.errors.filter((error) => !known.get(keyOf(error))?.pop());
    told.push(...errors);
    const unchecked = new Map([...findings.unchecked].filter(([reason]) => !this.#reasonsGiven.has(reason)));
    for (const reason of unchecked.keys()) this.#reasonsGiven.add(reason);
    if (isDone) this.#check = undefined;
    return {
      errors,
      unchecked,
      checkers: [...findings.checkers],
      commands: [...findings.commands],
      status: isDone ? verdictOf(findings) : "running",
    };
  }

  // A stray script in a temporary or home folder would make all of that folder its project.
  #isInProject(path: string): boolean {
    return isInside(realpathSync.native(this.#context.cwd), path) || repositoryAround(dirname(path)) !== undefined;
  }
}

function keyOf({ path, message, source }: FoundError): string {
  return [path, message, source].join("\0");
}

function verdictOf({ errors, unchecked, checked }: Findings): News["status"] {
  if (errors.length > 0) return "failed";
  return unchecked.size > 0 || checked.size === 0 ? "partial" : "clean";
}
