// One descriptor a tool. They share a file because every file loaded here slows each start of Pi,
// and every word of a description or schema rides on every request.

import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { lazy, type Meaningful, withoutFillers } from "pi-workbench-core/entry";
import type { CallEffect } from "pi-workbench-core/protocol";
import {
  type Static,
  type TBoolean,
  type TInteger,
  type TObject,
  type TOptional,
  type TString,
  type TUnsafe,
  Type,
} from "typebox";
import type { ToolOutput } from "../output/listing.ts";
import type { ToolContext } from "./context.ts";

type Fields = Record<string, unknown>;

/** An image is for Pi's own `read` to attach. */
type Run<Input> = (input: Input, ctx: ToolContext) => Promise<ToolOutput | { image: string }>;

export interface Tool<P extends TObject = TObject> {
  name: string;
  parameters: P;
  /**
   * What Pi and the model are told. Only a tool that replaces one of Pi's may have a snippet or guidelines: a reopened
   * session lists the others in another order, which would change the system prompt and lose the cache.
   */
  definition: Pick<
    ToolDefinition,
    | "description"
    | "promptSnippet"
    | "promptGuidelines"
    | "annotations"
    | "outputSchema"
    | "executionMode"
    | "constrainedSampling"
  >;
  /** What a call would do. Plan mode decides by it. */
  effect(input: Partial<Static<P>>): CallEffect;
  /** The call on screen: its subject, then the rest. The input may still be arriving. */
  title(input: Partial<Static<P>>): unknown[];
  /** Lines of a result that show before it is expanded. */
  collapsedLines: number;
  /** Whether what it writes may be checked for new errors afterwards. The others check before they write. */
  isWatched?: true;
  /** The optional fields in which `0`, `""` or `false` is more than filler. */
  meaningful?: Meaningful;
  /** Forgives near misses in the arguments, before they are validated. */
  normalise?(input: Fields): Fields;
  load(): Promise<Run<Static<P>>>;
}

const described = (description?: string): { description?: string } => (description ? { description } : {});
const text = (description?: string): TOptional<TString> => Type.Optional(Type.String(described(description)));
const count = (description?: string): TOptional<TInteger> => Type.Optional(Type.Integer(described(description)));
const flag = (description?: string): TOptional<TBoolean> => Type.Optional(Type.Boolean(described(description)));
const choice = <T extends string>(...values: T[]): TOptional<TUnsafe<T>> =>
  Type.Optional(Type.Unsafe<T>({ type: "string", enum: values }));

const path = Type.String();
const places = Type.Optional(Type.Array(Type.String()));
const fileSet = { cached: flag(), others: flag(), ignored: flag() };

const LISTED_LINE = Type.Object({ path, line: Type.Integer(), anchor: Type.String(), text: Type.String() });
const RESULT = Type.Object({ text: Type.String(), lines: Type.Array(LISTED_LINE) }, { additionalProperties: true });
const IMAGE = Type.Object({
  type: Type.Literal("image"),
  data: Type.String(),
  mimeType: Type.String(),
  note: Type.String(),
});

const READS = { annotations: { readOnlyHint: true, openWorldHint: false }, outputSchema: RESULT };
// One sequential tool makes Pi run its whole message in order, so a `git commit` after an edit holds that edit.
const WRITES = {
  annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
  outputSchema: RESULT,
  executionMode: "sequential",
} as const;
// Claude takes 16 optional parameters over all strict tools. `read`, `write`, `edit` and Pi's `bash` have 15.
const STRICT = { type: "json_schema", strict: "prefer" } as const;

const onlyReads = (): CallEffect => ({ effect: "read" });
const changesFile = (input: { path?: string }): CallEffect => ({ effect: "write", reason: `it changes ${input.path}` });
const writesIfApplied =
  (change: string) =>
  ({ apply }: { apply?: boolean }): CallEffect =>
    apply ? { effect: "write", reason: `it applies ${change}` } : { effect: "read" };

// One of the two switched off narrows the file set. Both would select nothing.
const FILE_SET_CHOICES: Meaningful = {
  cached: ({ others }) => others !== false,
  others: ({ cached }) => cached !== false,
};

const READ = Type.Object({
  path,
  offset: count("First line, from 1"),
  limit: count(),
  map: flag("List declarations, headings or keys"),
  symbol: text("name, Class.method or top-level.name"),
  bundle: flag("false: symbol without its same-file dependencies"),
});

const read: Tool<typeof READ> = {
  name: "read",
  parameters: READ,
  definition: {
    ...READS,
    description:
      "Read a text file as LINE:HASH|text lines, or an image. A large file gives its Structure Map: then read a symbol, or a range with offset and limit.",
    promptSnippet: "Read files, symbols and maps",
    promptGuidelines: ["Use read and grep, not cat, sed or rg: their LINE:HASH anchors go straight into edit."],
    outputSchema: Type.Union([RESULT, IMAGE]),
    constrainedSampling: STRICT,
  },
  effect: onlyReads,
  title: ({ path = "", offset, limit, symbol, map }) => {
    const first = Number(offset) || 1;
    const last = limit ? `-${first + Number(limit) - 1}` : "";
    return [offset || limit ? `${path}:${first}${last}` : path, symbol, map && "(map)"];
  },
  collapsedLines: 0,
  // Nobody asks for no lines, so a call that does has every field filled in.
  meaningful: { map: ({ limit }) => limit !== 0, bundle: ({ limit }) => limit !== 0 },
  load: lazy(async () => (await import("./read.ts")).read),
};

const WRITE = Type.Object({
  path,
  content: Type.String({ description: "No final newline is added" }),
  exact: flag("Do not keep the old file's BOM or CRLF"),
});

const write: Tool<typeof WRITE> = {
  name: "write",
  parameters: WRITE,
  definition: {
    ...WRITES,
    description: "Create or replace a whole file, with its parent folders.",
    promptSnippet: "Create or replace files",
    annotations: { ...WRITES.annotations, idempotentHint: true },
    constrainedSampling: STRICT,
  },
  effect: changesFile,
  isWatched: true,
  title: ({ path }) => [path],
  collapsedLines: 12,
  load: lazy(async () => (await import("./write.ts")).write),
};

const EDIT = Type.Object({
  path,
  edits: Type.Array(
    Type.Object({
      op: choice("replace", "delete", "insert_before", "insert_after", "replace_symbol", "replace_text"),
      anchor: text("LINE:HASH"),
      end: text("Anchor of the last line, inclusive"),
      text: text("Whole indented lines, no anchors. One final newline is ignored; empty is one blank line"),
      symbol: text("Includes its export and decorators"),
      oldText: text(),
      newText: text(),
      all: flag(),
    }),
  ),
});

const edit: Tool<typeof EDIT> = {
  name: "edit",
  parameters: EDIT,
  definition: {
    ...WRITES,
    description:
      "Edit one file, all or nothing. Edits refer to the file before the call and must not overlap. By op: replace(anchor,end?,text), delete(anchor,end?), insert_before/insert_after(anchor,text), replace_symbol(symbol,text), replace_text(oldText,newText; unique, unless all). Returns fresh anchors; older ones keep working for untouched lines.",
    promptSnippet: "Edit files by anchor, symbol or text",
    promptGuidelines: ["Batch a file's changes in one edit. Results of edit and write need no rereading."],
    constrainedSampling: STRICT,
  },
  effect: changesFile,
  isWatched: true,
  title: ({ path }) => [path],
  collapsedLines: 30,
  meaningful: {
    text: ({ op, anchor, symbol }) => op !== "delete" && Boolean(anchor || symbol),
    oldText: ({ anchor, symbol }) => !anchor && !symbol,
    newText: ({ oldText }) => Boolean(oldText),
  },
  normalise: withListOfEdits,
  load: lazy(async () => (await import("./edit.ts")).edit),
};

const GREP = Type.Object({
  pattern: Type.String(),
  path: text(),
  glob: text(),
  ignoreCase: flag(),
  literal: flag(),
  context: count(),
  limit: count(),
  multiline: flag(),
  mode: choice("matches", "count", "symbols"),
});

const grep: Tool<typeof GREP> = {
  name: "grep",
  parameters: GREP,
  definition: {
    ...READS,
    description:
      "Search file contents by ripgrep regex, honouring .gitignore. Returns anchored lines; mode gives counts per file or groups by enclosing symbol.",
    promptSnippet: "Search text",
  },
  effect: onlyReads,
  title: ({ pattern = "", path, glob, mode }) => [
    `/${pattern}/`,
    place(path),
    glob && `(${glob})`,
    mode !== "matches" && mode,
  ],
  collapsedLines: 12,
  load: lazy(async () => (await import("./grep.ts")).grep),
};

const SEARCH = Type.Object({ pattern: Type.String(), language: text(), path: text(), limit: count(), ...fileSet });

const search: Tool<typeof SEARCH> = {
  name: "search",
  parameters: SEARCH,
  definition: {
    ...READS,
    // The languages are spelt out, so that Pi starts without their registry. A test holds the two together.
    description:
      "Find JS, TS, Python, Go, Rust, Java, C or C++ code by syntax: pattern is code in which $_ is one node and $$$ any number, as in f($_, $$$). Covers tracked (cached) and untracked (others) files; ignored adds the rest.",
  },
  effect: onlyReads,
  title: ({ pattern, path, language }) => [pattern, place(path), language && `(${language})`],
  collapsedLines: 12,
  meaningful: FILE_SET_CHOICES,
  load: lazy(async () => (await import("./search.ts")).search),
};

const REFS = Type.Object({
  name: Type.String(),
  path: text(),
  line: count(),
  column: count(),
  limit: count(),
  ...fileSet,
});

const refs: Tool<typeof REFS> = {
  name: "refs",
  parameters: REFS,
  definition: {
    ...READS,
    description:
      "Find references by language server. With path, and line if needed: that one binding. With name alone: every binding. Languages and file set as in search.",
  },
  effect: onlyReads,
  title: ({ name, path, line }) => [name, place(path, line)],
  collapsedLines: 12,
  meaningful: FILE_SET_CHOICES,
  normalise: withoutIdleCursor,
  load: lazy(async () => (await import("./refs.ts")).refs),
};

const RENAME = Type.Object({
  path,
  line: count(),
  name: Type.String(),
  column: count(),
  newName: Type.String(),
  apply: flag(),
  detail: choice("summary", "sample", "full"),
  strings: flag(),
  comments: flag(),
  docs: flag(),
  include: places,
  exclude: places,
  ...fileSet,
});

const rename: Tool<typeof RENAME> = {
  name: "rename",
  parameters: RENAME,
  definition: {
    ...WRITES,
    description:
      "Rename a binding of path across the project, as refs finds it. A dry run unless apply is true. strings, comments and docs add mentions there. Blocks on collisions, and on unproven uses until include or exclude lists their path:line.",
  },
  effect: writesIfApplied("a rename"),
  title: ({ name = "", newName = "", path, line, apply }) => [
    `${name} → ${newName}`,
    place(path, line),
    !apply && "(dry run)",
  ],
  collapsedLines: 12,
  meaningful: FILE_SET_CHOICES,
  load: lazy(async () => (await import("./rename.ts")).rename),
};

const MOVE = Type.Object({ from: path, to: path, apply: flag() });

const move: Tool<typeof MOVE> = {
  name: "move",
  parameters: MOVE,
  definition: {
    ...WRITES,
    description:
      "Move a file or folder and fix its imports and importers. A dry run unless apply. Blocks on new errors.",
  },
  effect: writesIfApplied("a move"),
  title: ({ from = "", to = "", apply }) => [`${from} → ${to}`, !apply && "(dry run)"],
  collapsedLines: 30,
  load: lazy(async () => (await import("./move.ts")).move),
};

const REWRITE = Type.Object({
  pattern: Type.String(),
  replacement: Type.String(),
  path: text(),
  language: text(),
  literal: flag(),
  apply: flag(),
});

const rewrite: Tool<typeof REWRITE> = {
  name: "rewrite",
  parameters: REWRITE,
  definition: {
    ...WRITES,
    description:
      "Replace a search pattern across files; $A and $$$A capture. literal: plain text, any file. A dry run unless apply. Reports new errors.",
  },
  effect: writesIfApplied("a rewrite"),
  isWatched: true,
  title: ({ pattern = "", replacement = "", path, apply }) => [
    `${pattern} → ${replacement}`,
    place(path),
    !apply && "(dry run)",
  ],
  collapsedLines: 30,
  load: lazy(async () => (await import("./rewrite.ts")).rewrite),
};

const DIAGNOSTICS = Type.Object({ paths: Type.Optional(Type.Array(path)) });

const diagnostics: Tool<typeof DIAGNOSTICS> = {
  name: "diagnostics",
  parameters: DIAGNOSTICS,
  definition: {
    ...READS,
    description:
      "Compile errors of paths, or of uncommitted files and their importers. edit and write report new ones.",
  },
  effect: onlyReads,
  title: ({ paths }) => [Array.isArray(paths) ? paths.join(" ") : "uncommitted files"],
  collapsedLines: 12,
  normalise: ({ path, paths = path }) => ({ paths: [paths ?? []].flat().filter(Boolean) }),
  load: lazy(async () => (await import("./diagnostics.ts")).diagnostics),
};

// Pi validates a call against its own tool's schema, which a list of different tools cannot say in types.
export const TOOLS = [read, write, edit, grep, search, refs, rename, move, rewrite, diagnostics] as unknown as Tool[];

export type ReadInput = Static<typeof READ>;
export type WriteInput = Static<typeof WRITE>;
export type EditInput = Static<typeof EDIT>;
export type GrepInput = Static<typeof GREP>;
export type SearchInput = Static<typeof SEARCH>;
export type RefsInput = Static<typeof REFS>;
export type RenameInput = Static<typeof RENAME>;
export type MoveInput = Static<typeof MOVE>;
export type RewriteInput = Static<typeof REWRITE>;
export type DiagnosticsInput = Static<typeof DIAGNOSTICS>;

/** The arguments as the model meant them. */
export function prepareArguments({ parameters, normalise, meaningful }: Tool, input: unknown): Fields {
  const isObject = typeof input === "object" && input !== null;
  return withoutFillers(isObject && normalise ? normalise(input as Fields) : input, parameters, meaningful);
}

function place(path: string | undefined, line?: number): string | undefined {
  return path && `in ${path}${line ? `:${line}` : ""}`;
}

/** Models send `edits` as JSON text, as a list of such texts or as one object, or put a single edit beside `path`. */
function withListOfEdits({ path, edits, ...rest }: Fields): Fields {
  const parse = (value: unknown): unknown => {
    try {
      return typeof value === "string" ? JSON.parse(value) : value;
    } catch {
      return value;
    }
  };
  const single = rest.oldText || rest.op ? [rest] : [];
  return { path, edits: [...[parse(edits) || []].flat().map(parse), ...single] };
}

/** Models fill a position with 1, which says nothing where there is no file or no line to be in. */
function withoutIdleCursor(input: Fields): Fields {
  const fields = { ...input };
  if (fields.line === 1 && (!fields.path || fields.path === ".")) delete fields.line;
  if (fields.column === 1 && !fields.line) delete fields.column;
  return fields;
}
