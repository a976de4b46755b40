import { readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { stampOf } from "../files/locate.ts";
import { type Checked, type FileEvent, LanguageClient, serverText } from "./client.ts";
import { ServerStopped } from "./connection.ts";
import type { Launch, ServerSpec } from "./spec.ts";

// Past these a fresh server is cheaper than keeping the old one up to date.
const MAX_CHANGES = 300;
const MAX_OPEN_FILES = 3000;
/** A larger file is left for the server to read in its own time. */
const MAX_SHOWN_BYTES = 2 * 1024 * 1024;

export interface WorkContext {
  signal?: AbortSignal | undefined;
  /** Tells the user what slow work is doing. */
  progress(status: string): void;
}

/** What the session decides about servers. */
export interface Host {
  /** Why the code of the project at `root` may not be run, and the way out, unless it may. */
  distrust(root: string): string | undefined;
  programs(): Promise<Launch["programs"]>;
}

/** No server can be started, or none gets as far as an answer. The message says why, and the way out. */
export class ServerMissing extends Error {
  override readonly name = "ServerMissing";
}

/** One project's language server: started when needed, told of every change on disk, and stopped when idle. */
export class Workspace {
  readonly spec: ServerSpec;
  readonly root: string;
  readonly #stopListeners: (() => void)[] = [];
  readonly #idleMs: number;
  readonly #original: string;
  readonly #host: Host;
  #client: LanguageClient | undefined;
  #stamps = new Map<string, string>();
  #queue: Promise<unknown> = Promise.resolve();
  #stopping: Promise<unknown> = Promise.resolve();
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(spec: ServerSpec, { root, original }: { root: string; original: string }, idleMs: number, host: Host) {
    this.#original = original;
    this.#host = host;
    this.spec = spec;
    this.root = root;
    this.#idleMs = idleMs;
  }

  /** Runs `work` with a server that knows `files` as they are now. Jobs take turns, since they show it texts of their own. */
  run<T>(files: readonly string[], context: WorkContext, work: (client: LanguageClient) => Promise<T>): Promise<T> {
    const attempt = async (): Promise<T> => {
      context.signal?.throwIfAborted();
      return work(await this.#prepare(files, context));
    };
    const job = this.#queue.then(async () => {
      clearTimeout(this.#idleTimer);
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof ServerStopped)) throw error;
        this.#dismiss();
        return await attempt().catch(giveUp);
      } finally {
        this.#idleTimer = setTimeout(() => void this.stop(), this.#idleMs).unref();
      }
    });
    this.#queue = job.catch(() => {});
    return job;
  }

  /** Runs the spec's `projectCheck`. It needs no server, so it does not wait for a turn. */
  async checkProject(files: readonly string[], { signal }: WorkContext): Promise<Checked> {
    const launch = await this.#launch(files, signal);
    const { projectCheck } = this.spec;
    if (!projectCheck) return { status: "unchecked", reason: "its language has no check of the whole project" };
    if (!launch.distrust) return projectCheck.run(launch);
    return { status: "unchecked", reason: `it runs the project's code, and ${launch.distrust}` };
  }

  /** What each file's stamp was when the running job began. */
  get stamps(): ReadonlyMap<string, string> {
    return this.#stamps;
  }

  /** Watches a file outside the file set that an answer relied on, such as a built declaration file. */
  watch(path: string): void {
    if (!this.#stamps.has(path)) this.#stamps.set(path, stampAt(path));
  }

  /** For what is worth remembering only while the server runs. */
  onStop(listener: () => void): void {
    this.#stopListeners.push(listener);
  }

  async stop(): Promise<void> {
    this.#dismiss();
    await this.#stopping;
  }

  /** A hung server takes seconds to end, and its successor need not wait for that. */
  #dismiss(): void {
    clearTimeout(this.#idleTimer);
    this.#stopping = Promise.all([this.#stopping, this.#client?.connection.stop()]);
    this.#client = undefined;
    for (const listener of this.#stopListeners) listener();
  }

  async #prepare(files: readonly string[], { signal, progress }: WorkContext): Promise<LanguageClient> {
    const { spec, root } = this;
    const configurations = files.filter((path) => spec.configuration.test(basename(path)));
    const marks = spec.installMarks.map((name) => join(root, name));
    const events = this.#changes([...files.filter(spec.isSource), ...configurations, ...marks]);
    const isStale = events.length > MAX_CHANGES || events.some(({ path }) => !spec.isSource(path));
    if (this.#client && (isStale || (await isSpent(this.#client)))) this.#dismiss();

    const isWarm = this.#client !== undefined;
    const client = this.#client ?? (await this.#start(files, { signal, progress }));
    this.#client = client;
    try {
      if (!isWarm) {
        await client.initialise(signal);
        for (const [path, text] of spec.overlays?.(configurations) ?? []) client.show(path, text);
      } else if (events.length > 0) {
        await client.notice(events, signal);
        // A server takes its time over a notice, but reads an opened file at once.
        for (const { path } of events) showFromDisk(client, path);
      }
    } catch (error) {
      this.#dismiss();
      throw error;
    }
    return client;
  }

  async #launch(files: readonly string[], signal: AbortSignal | undefined): Promise<Launch> {
    const distrust = this.spec.runsProjectCode ? this.#host.distrust(this.#original) : undefined;
    const cacheKey = this.root === this.#original ? this.root : `copy of ${this.#original}`;
    return { root: this.root, files, cacheKey, distrust, programs: await this.#host.programs(), signal };
  }

  async #start(files: readonly string[], { signal, progress }: WorkContext): Promise<LanguageClient> {
    const program = await this.spec.locate(await this.#launch(files, signal));
    signal?.throwIfAborted();
    if ("missing" in program) throw new ServerMissing(program.missing);
    progress(`Starting ${program.name}…`);
    return new LanguageClient(this.spec, program, this.root);
  }

  #changes(paths: readonly string[]): FileEvent[] {
    const before = this.#stamps;
    this.#stamps = new Map([...new Set([...paths, ...before.keys()])].map((path) => [path, stampAt(path)]));
    return [...this.#stamps].flatMap(([path, stamp]) => {
      const old = before.get(path) ?? "";
      return stamp === old ? [] : { path, change: !old ? "created" : stamp ? "changed" : "deleted" };
    });
  }
}

function giveUp(error: unknown): never {
  if (!(error instanceof ServerStopped)) throw error;
  throw new ServerMissing(`${error.message} It has failed twice; run it in a terminal to see why.`, { cause: error });
}

async function isSpent(client: LanguageClient): Promise<boolean> {
  return !client.connection.isRunning || client.openCount > MAX_OPEN_FILES || (await client.connection.isHung());
}

function showFromDisk(client: LanguageClient, path: string): void {
  try {
    if (statSync(path).size <= MAX_SHOWN_BYTES) client.show(path, serverText(readFileSync(path, "utf8")));
  } catch {
    // It is gone or unreadable. The survey names an unreadable one.
  }
}

/** Empty for a file that is not there. */
function stampAt(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    // Tools keep caches inside dependency folders, so a folder counts only by being there.
    return !stats ? "" : stats.isDirectory() ? String(stats.ino) : stampOf(stats);
  } catch {
    return "";
  }
}
