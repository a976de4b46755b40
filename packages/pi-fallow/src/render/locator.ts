import { statSync } from "node:fs";
import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { EventBus } from "@earendil-works/pi-coding-agent";
import { anchorFor, type Source, SourceReader } from "pi-workbench-core/anchors";
import { displayPath } from "pi-workbench-core/host";
import { ask } from "pi-workbench-core/protocol";
import type { Place, RunRecord } from "../reports/model.ts";

export type SearchRead = { file: string; startLine: number; endLine: number };

// Reading blocks, so a long listing pauses this often to let Pi draw and take keys.
const FILES_BETWEEN_PAUSES = 50;

/**
 * Writes a report's places as `path:LINE:HASH`. A file that has changed since the analysis gets no hash:
 * its line may now hold other code, and an anchor would invite an edit there.
 */
export class Locator {
  readonly #reader: SourceReader;
  readonly #run: Pick<RunRecord, "root" | "startedAt">;
  readonly #cwd: string;
  readonly #anchors = new Map<Place, string>();
  readonly #changed = new Map<string, boolean>();

  constructor(run: Pick<RunRecord, "root" | "startedAt">, cwd: string) {
    this.#reader = new SourceReader(run.root);
    this.#run = run;
    this.#cwd = cwd;
  }

  /** Reads the files, so that `anchor` and `label` can answer for these places. */
  async load(places: readonly Place[]): Promise<void> {
    const files = Map.groupBy(
      places.filter((place) => place.line && !this.#anchors.has(place)),
      (place) => place.path,
    );
    let read = 0;
    for (const [path, inFile] of files) {
      if (++read % FILES_BETWEEN_PAUSES === 0) await setImmediate();
      const source = await this.source(path);
      if (source) this.#anchorIn(source, inFile);
    }
  }

  #anchorIn(source: Source, places: Place[]): void {
    for (const place of places) {
      const { line = 0 } = place;
      const text = source.line(line);
      if (text !== undefined) this.#anchors.set(place, anchorFor(line, text));
    }
  }

  /** The file as Fallow saw it. Undefined when it has changed or cannot be read. */
  async source(path: string): Promise<Source | undefined> {
    const source = await this.#reader.read(path);
    if (!this.#changed.has(path)) {
      const changedAt = source
        ? Math.floor(statSync(resolve(this.#run.root, path), { throwIfNoEntry: false })?.ctimeMs ?? 0)
        : 0;
      // A time in the future comes from another machine's clock, and proves nothing.
      this.#changed.set(path, changedAt > this.#run.startedAt && changedAt <= Date.now());
    }
    return this.#changed.get(path) ? undefined : source;
  }

  anchor(place: Place): string | undefined {
    return this.#anchors.get(place);
  }

  /** The path as the other tools want it: relative to Pi's folder. */
  path({ path }: Place): string {
    return this.#run.root === this.#cwd ? path : displayPath(this.#cwd, resolve(this.#run.root, path));
  }

  label(place: Place, pathIsKnown = false): string {
    const line = this.anchor(place) ?? place.line;
    if (line && pathIsKnown) return `:${line}`;
    return line ? `${this.path(place)}:${line}` : this.path(place);
  }

  get staleFileCount(): number {
    return [...this.#changed.values()].filter(Boolean).length;
  }

  /** The anchored lines as pi-lens wants them. It refuses an edit of a line that no result has named so. */
  get searchReads(): SearchRead[] {
    return [...this.#anchors.keys()].map(({ path, line = 0 }) => ({
      file: resolve(this.#run.root, path),
      startLine: line,
      endLine: line,
    }));
  }

  /** Tells pi-io-tools, if it is there, which text the anchors came from. */
  async announce(events: EventBus): Promise<void> {
    for (const { path, line = 0 } of this.#anchors.keys()) await this.#reader.anchor(path, line);
    const files = this.#reader.shown();
    if (files.length > 0) await ask(events, "anchorsShown", { files });
  }
}
