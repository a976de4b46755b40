import { readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Call } from "../call.ts";
import { stampOf } from "../files/locate.ts";
import { MAX_PARSE_BYTES } from "../syntax/languages.ts";
import { type FileEvent, LanguageClient, ServerStopped } from "./lsp/client.ts";
import { type Provider, providerFor } from "./lsp/providers.ts";
import { SourceCache, serverText } from "./sources.ts";

// Past these a fresh server is cheaper than keeping the old one up to date.
const MAX_CHANGES = 300;
const MAX_OPEN_FILES = 3000;
// Installing a dependency changes these, though they are in no file set.
const INSTALL_MARKS = ["node_modules", "node_modules/.package-lock.json", ".venv", "venv"];

/** One project's language server: started when needed, told of every change on disk, and stopped when idle. */
export class Workspace {
  readonly provider: Provider;
  readonly root: string;
  readonly sources = new SourceCache();
  readonly #idleMs: number;
  #client: LanguageClient | undefined;
  #stamps = new Map<string, string>();
  #queue: Promise<unknown> = Promise.resolve();
  #stopping: Promise<unknown> = Promise.resolve();
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(provider: Provider, root: string, idleMs: number) {
    this.provider = provider;
    this.root = root;
    this.#idleMs = idleMs;
  }

  /** Runs `work` with a server that knows `files` as they are now. Jobs take turns, since they show it texts of their own. */
  run<T>(
    files: readonly string[],
    call: Pick<Call, "signal" | "progress">,
    work: (client: LanguageClient) => Promise<T>,
  ): Promise<T> {
    const attempt = async (): Promise<T> => {
      call.signal?.throwIfAborted();
      return work(await this.#prepare(files, call));
    };
    const job = this.#queue.then(async () => {
      clearTimeout(this.#idleTimer);
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof ServerStopped)) throw error;
        this.#dismiss();
        return await attempt();
      } finally {
        this.#idleTimer = setTimeout(() => void this.stop(), this.#idleMs).unref();
      }
    });
    this.#queue = job.catch(() => {});
    return job;
  }

  /** What each file's stamp was when the running job began. */
  get stamps(): ReadonlyMap<string, string> {
    return this.#stamps;
  }

  /** Watches a file outside the file set that an answer relied on, such as a built declaration file. */
  watch(path: string): void {
    if (!this.#stamps.has(path)) this.#stamps.set(path, stampAt(path));
  }

  async stop(): Promise<void> {
    this.#dismiss();
    await this.#stopping;
  }

  /** A hung server takes seconds to end, and its successor need not wait for that. */
  #dismiss(): void {
    clearTimeout(this.#idleTimer);
    this.#stopping = Promise.all([this.#stopping, this.#client?.stop()]);
    this.#client = undefined;
    this.sources.clear();
  }

  async #prepare(
    files: readonly string[],
    { signal, progress }: Pick<Call, "signal" | "progress">,
  ): Promise<LanguageClient> {
    const { provider, root } = this;
    const isSource = (path: string): boolean => providerFor(path) === provider;
    const configurations = files.filter((path) => provider.configuration.test(basename(path)));
    const events = this.#changes([
      ...files.filter(isSource),
      ...configurations,
      ...INSTALL_MARKS.map((name) => join(root, name)),
    ]);
    const isStale = events.length > MAX_CHANGES || events.some(({ path }) => !isSource(path));
    if (
      this.#client &&
      (isStale || !this.#client.isRunning || this.#client.openCount > MAX_OPEN_FILES || (await this.#client.isHung()))
    )
      this.#dismiss();

    const isWarm = this.#client !== undefined;
    if (!isWarm) progress(`Starting ${provider.name}…`);
    const client = this.#client ?? new LanguageClient(provider, root);
    this.#client = client;
    try {
      if (!isWarm) {
        await client.initialise(signal);
        for (const [path, text] of provider.overlays?.(configurations) ?? []) client.show(path, text);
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

  #changes(paths: readonly string[]): FileEvent[] {
    const before = this.#stamps;
    this.#stamps = new Map([...new Set([...paths, ...before.keys()])].map((path) => [path, stampAt(path)]));
    return [...this.#stamps].flatMap(([path, stamp]) => {
      const old = before.get(path) ?? "";
      return stamp === old ? [] : { path, change: !old ? "created" : stamp ? "changed" : "deleted" };
    });
  }
}

function showFromDisk(client: LanguageClient, path: string): void {
  try {
    if (statSync(path).size <= MAX_PARSE_BYTES) client.show(path, serverText(readFileSync(path, "utf8")));
  } catch {
    // It is gone or unreadable. The survey names an unreadable one.
  }
}

/** Empty for a file that is not there. */
function stampAt(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    // Tools keep caches inside `node_modules`, so a folder counts only by being there.
    return !stats ? "" : stats.isDirectory() ? String(stats.ino) : stampOf(stats);
  } catch {
    return "";
  }
}
