import { readFileSync, realpathSync, statSync } from "node:fs";
import { extname } from "node:path";
import { displayPath } from "pi-workbench-core/host";
import { UNDECODABLE_NAME, undecodablePaths } from "../files/file-set.ts";
import { type FileName, MAX_EDIT_BYTES, reasonOf, stampOf } from "../files/locate.ts";
import { type Place, serverText } from "../lsp/client.ts";
import { MAX_PARSE_BYTES, TOO_LARGE } from "../syntax/limits.ts";
import { TextDocument } from "../text/document.ts";
import { textProblem } from "../text/encoding.ts";
import { Snapshot } from "../text/snapshot.ts";
import { applySplices } from "../text/splice.ts";
import type { Bindings, TokenRules } from "./bindings.ts";
import { embedsCode, mayEmbedCode, offsetsInCode } from "./embedded.ts";
import { type Lookup, lookupsOf } from "./lookups.ts";
import { scanName, wordOffsets } from "./scan.ts";
import type { Site } from "./sites.ts";
import type { Occurrence } from "./token.ts";

/** An occurrence of the name, with its place for us (`line` and `column`, from 1) and for the server. */
export interface Token extends Occurrence {
  source: Source;
  line: number;
  column: number;
  /** Where to ask about it. */
  place: Place;
  /** Where it stands, which differs only for a token with a probe. */
  spelt: Place;
}

/** A file that holds the name. */
export interface Source extends FileName {
  snapshot: Snapshot;
  tokens: Token[];
  /** What the server is shown: `{ name }` is spelt `{ name: name }` there, so that each token means one thing. */
  view: string;
}

/** A file that holds the name, or may, and that cannot be analysed. `reason` is a clause that follows its name. */
export interface OpaqueFile extends FileName {
  reason: string;
  /** Where the name stands, if the file is text that can be shown. */
  mentions?: Source | undefined;
  /** Whether its text could be written back as it was read. */
  isEditable?: boolean;
}

export interface Survey {
  sources: Source[];
  opaque: OpaqueFile[];
  lookups: LookupSite[];
}

type LookupSite = Site & Omit<Lookup, "offset">;

/** What one file has to do with a name. */
interface Examined {
  found?: Source | OpaqueFile | undefined;
  lookups?: LookupSite[];
}

const REMEMBERED_NAMES = 4;

export async function readSource(rules: TokenRules, file: FileName, snapshot: Snapshot, name: string): Promise<Source> {
  const { document } = snapshot;
  const occurrences = await scanName(rules, document.text.replace(/\r(?!\n)/g, "\n"), name, file.real);
  const insertions = occurrences
    .flatMap((occurrence) => [
      ...(occurrence.half === "key" ? [{ at: occurrence.offset, text: `${name}: ` }] : []),
      ...(occurrence.probeAt === undefined ? [] : [{ at: occurrence.probeAt, text: `.${name}` }]),
    ])
    .filter(
      (insertion, index, all) =>
        !insertion.text.startsWith(".") || all.findIndex(({ at }) => at === insertion.at) === index,
    )
    .sort((a, b) => a.at - b.at);
  const view = serverText(
    applySplices(
      document.text,
      insertions.map(({ at, text }) => ({ from: at, to: at, text })),
    ),
  );
  const viewed = view === document.text ? document : new TextDocument(view);
  /** `skip` characters into whatever the view has at an offset of the file. */
  const placeAt = (offset: number, skip: number): Place => {
    const inView = insertions.reduce(
      (sum, { at, text }) => sum + (at < offset ? text.length : 0),
      offset + skip - document.start(1),
    );
    const line = viewed.lineAt(inView);
    return { path: file.real, line: line - 1, character: inView - viewed.start(line) };
  };
  const source: Source = { real: file.real, shown: file.shown, snapshot, view, tokens: [] };
  source.tokens = occurrences.map((occurrence) => {
    const { offset, half, probeAt } = occurrence;
    const line = document.lineAt(offset);
    const spelt = placeAt(offset, half === "value" ? `${name}: `.length : 0);
    return {
      ...occurrence,
      source,
      line,
      column: offset - document.start(line) + 1,
      spelt,
      place: probeAt === undefined ? spelt : placeAt(probeAt, 1),
    };
  });
  return source;
}

/** A file that no server reads, in which the name stands at `offsets` as plain text. */
export function textSource(file: FileName & { snapshot: Snapshot }, offsets: readonly number[]): Source {
  const { document } = file.snapshot;
  const source: Source = { ...file, view: document.text, tokens: [] };
  source.tokens = offsets.map((offset) => {
    const line = document.lineAt(offset);
    const character = offset - document.start(line);
    const place = { path: file.real, line: line - 1, character };
    return { offset, role: "comment", source, line, column: character + 1, place, spelt: place };
  });
  return source;
}

/** What was found of one name, by path. */
type Known = Map<string, Examined & { stamp: string }>;

/** Finds every token of a name in a set of files. It remembers the last few names, for files that have not changed. */
export class SourceCache {
  readonly #bindings: Bindings;
  readonly #byName = new Map<string, Known>();

  constructor(bindings: Bindings) {
    this.#bindings = bindings;
  }

  /** `stamps`, if they have just been taken, save a second look at each unchanged file. */
  async survey(
    files: readonly string[],
    name: string,
    cwd: string,
    signal?: AbortSignal,
    stamps?: ReadonlyMap<string, string>,
  ): Promise<Survey> {
    const known: Known = this.#byName.get(name) ?? new Map();
    this.#byName.delete(name);
    this.#byName.set(name, known);
    for (const old of [...this.#byName.keys()].slice(0, -REMEMBERED_NAMES)) this.#byName.delete(old);

    const base = realpathSync.native(cwd);
    const results: Examined[] = [];
    for (const path of files) {
      const last = known.get(path);
      const isCurrent = last && last.stamp === stamps?.get(path);
      signal?.throwIfAborted();
      if (isCurrent) results.push(last);
      else if (this.#mayHoldCode(path)) results.push(...(await this.#examine(path, name, base, known)));
    }
    const all = [...new Map(results.flatMap(({ found }) => (found ? [[found.real, found] as const] : []))).values()];
    return {
      sources: all.filter((file) => "tokens" in file),
      opaque: all.filter((file) => "reason" in file),
      lookups: results.flatMap(({ lookups = [] }) => lookups),
    };
  }

  #isSource(path: string): boolean {
    return this.#bindings.server.isSource(path) || this.#bindings.opaque.test(path);
  }

  #mayHoldCode(path: string): boolean {
    const { embedded } = this.#bindings;
    return this.#isSource(path) || (embedded !== undefined && mayEmbedCode(embedded, path));
  }

  async #examine(path: string, name: string, base: string, known: Known): Promise<Examined[]> {
    const { embedded } = this.#bindings;
    const opaque = (reason: string): Examined[] => [{ found: { real: path, shown: displayPath(base, path), reason } }];
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats && path.includes("\uFFFD") && undecodablePaths(path).some((one) => holds(readFileSync(one), name)))
        return opaque(UNDECODABLE_NAME);
      if (!stats?.isFile() || !(this.#isSource(path) || (embedded && embedsCode(embedded, path)))) return [];
      const stamp = stampOf(stats);
      const last = known.get(path);
      const result = last?.stamp === stamp ? last : await examine(this.#bindings, path, stats.size, name, base);
      known.set(path, { ...result, stamp });
      return [result];
    } catch (error) {
      if (!this.#isSource(path) && !extname(path)) return [];
      return opaque(`cannot be read: ${reasonOf(error)}; fix that, or have git ignore it`);
    }
  }

  clear(): void {
    this.#byName.clear();
  }
}

async function examine(bindings: Bindings, path: string, size: number, name: string, base: string): Promise<Examined> {
  if (size > MAX_EDIT_BYTES) return { found: { real: path, shown: displayPath(base, path), reason: TOO_LARGE } };
  const bytes = readFileSync(path);
  const isParsed = size <= MAX_PARSE_BYTES && bindings.server.isSource(path);
  const computed = isParsed && bindings.lookups ? lookupsOf(bindings.lookups, bytes.toString(), name) : [];
  if (computed.length === 0 && !holds(bytes, name)) return {};
  const real = realpathSync.native(path);
  const file = { real, shown: displayPath(base, real), snapshot: new Snapshot(bytes) };
  const { document } = file.snapshot;
  const note = "the name is computed here";
  const lookups = computed.map(({ offset, ...target }) => ({
    file,
    line: document.lineAt(offset),
    column: 1,
    note,
    ...target,
  }));
  if (!holds(bytes, name)) return { lookups };

  const words = wordOffsets(document.text, name);
  const offsets = bindings.embedded ? offsetsInCode(bindings.embedded, path, document.text, words) : words;
  const mentions = (): Source | undefined => (offsets.length > 0 ? textSource(file, offsets) : undefined);
  const problem = textProblem(bytes);
  if (problem) return { lookups, found: { ...file, reason: problem, mentions: mentions() } };
  const rules = bindings.tokenRules(real);
  if (offsets.length === 0 && !rules?.inLongerNames?.(document.text, name, real).length) return { lookups };
  if (rules && size <= MAX_PARSE_BYTES) return { lookups, found: await readSource(rules, file, file.snapshot, name) };
  const reason = rules ? TOO_LARGE : "is of a type that cannot be analysed";
  return { found: { ...file, reason, mentions: mentions(), isEditable: true } };
}

function holds(bytes: Buffer, name: string): boolean {
  return bytes.includes(name) || (bytes.includes(0) && bytes.includes(Buffer.from(name, "utf16le")));
}
