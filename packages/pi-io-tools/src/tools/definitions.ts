// What the model is told about each tool. Every word here rides on every request.
import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { type Static, type TBoolean, type TInteger, type TOptional, type TString, type TUnsafe, Type } from "typebox";

const described = (description?: string): { description?: string } => (description ? { description } : {});
const text = (description?: string): TOptional<TString> => Type.Optional(Type.String(described(description)));
const count = (description?: string): TOptional<TInteger> => Type.Optional(Type.Integer(described(description)));
const flag = (description?: string): TOptional<TBoolean> => Type.Optional(Type.Boolean(described(description)));
const choice = <T extends string>(...values: T[]): TOptional<TUnsafe<T>> =>
  Type.Optional(Type.Unsafe<T>({ type: "string", enum: values }));

const path = Type.String();
const fileSet = { cached: flag(), others: flag(), ignored: flag() };

const PARAMETERS = {
  read: Type.Object({
    path,
    offset: count("First line, from 1"),
    limit: count(),
    map: flag("List declarations, headings or keys"),
    symbol: text("name, Class.method or top-level.name"),
    bundle: flag("false: symbol without its same-file dependencies"),
  }),
  write: Type.Object({ path, content: Type.String(), exact: flag("Do not keep the old file's BOM or CRLF") }),
  edit: Type.Object({
    path,
    edits: Type.Array(
      Type.Object({
        op: choice("replace", "delete", "insert_before", "insert_after", "replace_symbol", "replace_text"),
        anchor: text("LINE:HASH"),
        end: text("Anchor of the last line, inclusive"),
        text: text("Whole new lines, without anchors"),
        symbol: text(),
        oldText: text(),
        newText: text(),
      }),
    ),
  }),
  grep: Type.Object({
    pattern: Type.String(),
    path: text(),
    glob: text(),
    ignoreCase: flag(),
    literal: flag(),
    context: count(),
    limit: count(),
    multiline: flag(),
    mode: choice("matches", "count", "symbols"),
  }),
  search: Type.Object({ pattern: Type.String(), language: text(), path: text(), limit: count(), ...fileSet }),
  refs: Type.Object({ name: Type.String(), path: text(), line: count(), column: count(), limit: count(), ...fileSet }),
  rename: Type.Object({
    path,
    line: Type.Integer(),
    name: Type.String(),
    column: count("Only if name has two bindings on the line"),
    newName: Type.String(),
    apply: flag(),
    detail: choice("summary", "sample", "full"),
    strings: flag("Also rename in strings"),
    comments: flag("Also rename in comments"),
    ...fileSet,
  }),
};

export type ToolName = keyof typeof PARAMETERS;
export type ToolInput<N extends ToolName> = Static<(typeof PARAMETERS)[N]>;
export type ReadInput = ToolInput<"read">;
export type WriteInput = ToolInput<"write">;
export type EditInput = ToolInput<"edit">;
export type GrepInput = ToolInput<"grep">;
export type SearchInput = ToolInput<"search">;
export type RefsInput = ToolInput<"refs">;
export type RenameInput = ToolInput<"rename">;

const LISTED_LINE = Type.Object({ path, line: Type.Integer(), anchor: Type.String(), text: Type.String() });
const RESULT = Type.Object({ text: Type.String(), lines: Type.Array(LISTED_LINE) }, { additionalProperties: true });
const IMAGE = Type.Object({
  type: Type.Literal("image"),
  data: Type.String(),
  mimeType: Type.String(),
  note: Type.String(),
});

const READS = { readOnlyHint: true, openWorldHint: false };
const WRITES = { readOnlyHint: false, destructiveHint: true, openWorldHint: false };

type Wording = Pick<
  ToolDefinition,
  "description" | "promptSnippet" | "promptGuidelines" | "annotations" | "outputSchema" | "prepareArguments"
>;

const WORDING: Record<ToolName, Wording> = {
  read: {
    description:
      "Read a text file as LINE:HASH|text lines, or an image. A large file gives its Structure Map: then read a symbol, or a range with offset and limit.",
    promptSnippet: "Read files, symbols and maps",
    promptGuidelines: ["Use read and grep, not cat, sed or rg: their LINE:HASH anchors go straight into edit."],
    annotations: READS,
    outputSchema: Type.Union([RESULT, IMAGE]),
  },
  write: {
    description: "Create or replace a whole file, with its parent folders. Returns anchors.",
    promptSnippet: "Create or replace files",
    annotations: { ...WRITES, idempotentHint: true },
  },
  edit: {
    description:
      "Edit one file, all or nothing. Edits refer to the file before the call and must not overlap. By op: replace(anchor,end?,text), delete(anchor,end?), insert_before/insert_after(anchor,text), replace_symbol(symbol,text), replace_text(oldText,newText; oldText must be unique). Returns fresh anchors; older ones keep working for untouched lines.",
    promptSnippet: "Edit files by anchor, symbol or text",
    promptGuidelines: ["Batch a file's changes in one edit. Results of edit and write need no rereading."],
    annotations: WRITES,
    prepareArguments: normaliseEdits,
  },
  grep: {
    description:
      "Search file contents by ripgrep regex, honouring .gitignore. Returns anchored lines; mode gives counts per file or groups by enclosing symbol.",
    promptSnippet: "Search text",
    annotations: READS,
  },
  search: {
    description:
      "Find JS, TS or Python code by syntax: pattern is code in which $_ is one node and $$$ any number, as in f($_, $$$). Covers tracked (cached) and untracked (others) files; ignored adds the rest.",
    promptSnippet: "Search code by shape",
    annotations: READS,
  },
  refs: {
    description:
      "Find references in JS, TS or Python by language server. With path and line: that one binding. With name alone: every binding of the name. File set as in search.",
    promptSnippet: "Find a symbol's references",
    annotations: READS,
  },
  rename: {
    description:
      "Rename the JS, TS or Python binding at path and line across the project. A dry run unless apply is true. Blocks on unproven uses and collisions. File set as in search.",
    promptSnippet: "Rename a symbol safely",
    annotations: WRITES,
  },
};

export const TOOL_NAMES = Object.keys(PARAMETERS) as ToolName[];

export function definitionOf(name: ToolName): Omit<ToolDefinition, "execute"> {
  return { name, label: name, parameters: PARAMETERS[name], outputSchema: RESULT, ...WORDING[name] };
}

/** Models send `edits` as JSON text, as a list of such texts or as one object, or put a single edit beside `path`. */
function normaliseEdits(input: unknown): unknown {
  if (typeof input !== "object" || input === null) return input;
  const parse = (value: unknown): unknown => {
    try {
      return typeof value === "string" ? JSON.parse(value) : value;
    } catch {
      return value;
    }
  };
  const { path, edits, ...rest } = input as Record<string, unknown>;
  const single = "oldText" in rest || "op" in rest ? [rest] : [];
  return { path, edits: [...[parse(edits) ?? []].flat().map(parse), ...single] };
}
