import { setImmediate as nextTick } from "node:timers/promises";
import type { Import, Imports } from "../bindings/imports.ts";
import type { Project } from "../bindings/project.ts";
import { layoutAfter, layoutOnDisk, textOnDisk } from "../files/layout.ts";
import type { ServerSpec } from "../lsp/spec.ts";
import { MAX_PARSE_BYTES } from "../syntax/limits.ts";

interface Scanned {
  stamp: string;
  imports: (Import & { targets?: string[] | undefined })[];
}

type Edge = Import & { importer: string };

const FILES_AT_A_TIME = 100;
const WORD = /[\p{ID_Continue}$]+/gu;

/** Which files of a project import which. An update reads only the files that have changed. */
export class ImportGraph {
  readonly #imports: Imports;
  readonly #spec: ServerSpec;
  readonly #scanned = new Map<string, Scanned>();
  #edges = new Map<string, Edge[]>();
  #resolver: { key: string; resolve: ReturnType<Imports["resolverFor"]> } | undefined;

  constructor(imports: Imports, spec: ServerSpec) {
    this.#imports = imports;
    this.#spec = spec;
  }

  /** `stamps` holds every source and configuration file. Imports of the files in `gone` still lead to them. */
  async update(
    { root, files }: Project,
    stamps: ReadonlyMap<string, string>,
    gone: readonly string[] = [],
  ): Promise<void> {
    const sources = files.filter((path) => this.#spec.isSource(path) && stamps.get(path));
    const settings = [...stamps].filter(([path]) => !this.#spec.isSource(path));
    const key = [...sources, ...settings, ...gone].join("\0");
    const isSameLayout = key === this.#resolver?.key;
    if (!this.#resolver || !isSameLayout) {
      const layout = layoutAfter(layoutOnDisk(root, files), [], new Map(gone.map((path) => [path, ""])));
      this.#resolver = { key, resolve: this.#imports.resolverFor(layout) };
    }
    const { resolve } = this.#resolver;

    const edges: (Edge & { target: string })[] = [];
    for (const [index, importer] of sources.entries()) {
      if (index % FILES_AT_A_TIME === 0) await nextTick();
      for (const entry of this.#scan(importer, stamps.get(importer) ?? "").imports) {
        if (!entry.targets || !isSameLayout) entry.targets = resolve(entry.specifier, importer);
        edges.push(...entry.targets.map((target) => ({ ...entry, importer, target })));
      }
    }
    this.#edges = Map.groupBy(edges, ({ target }) => target);
  }

  directImporters(path: string): string[] {
    return (this.#edges.get(path) ?? []).map(({ importer }) => importer);
  }

  /**
   * The files that import one of `texts`, and after them those that get its names second-hand.
   * A changed file's text should be its old and its new one together, since a name may have gone.
   */
  // fallow-ignore-next-line complexity -- One fixed point over three sets, none of which means anything alone.
  importersOf(texts: ReadonlyMap<string, string>): string[] {
    const found = new Set([...texts.keys()].flatMap((path) => this.directImporters(path)));
    const offered = new Map([...texts].map(([path, text]) => [path, new Set(text.match(WORD))]));
    // A set's iteration takes in what is added meanwhile, so a file that gains names gets another turn.
    const pending = new Set(texts.keys());
    for (const path of pending) {
      pending.delete(path);
      const words = offered.get(path) ?? new Set<string>();
      for (const { importer, names, passesOn } of this.#edges.get(path) ?? []) {
        const taken = names?.filter(({ name }) => words.has(name)).map(({ as }) => as) ?? [...words];
        if (!found.has(importer) && taken.length > 0 && (names || holdsAny(importer, words))) found.add(importer);
        const known = offered.get(importer) ?? new Set<string>();
        if (!passesOn || taken.every((name) => known.has(name))) continue;
        offered.set(importer, new Set([...known, ...taken]));
        pending.add(importer);
      }
    }
    return [...found].filter((path) => !texts.has(path));
  }

  #scan(path: string, stamp: string): Scanned {
    const known = this.#scanned.get(path);
    if (known?.stamp === stamp) return known;
    const scanned = { stamp, imports: this.#imports.scan(textOnDisk(path)?.slice(0, MAX_PARSE_BYTES) ?? "") };
    this.#scanned.set(path, scanned);
    return scanned;
  }
}

function holdsAny(path: string, words: ReadonlySet<string>): boolean {
  return (textOnDisk(path)?.match(WORD) ?? []).some((word) => words.has(word));
}
