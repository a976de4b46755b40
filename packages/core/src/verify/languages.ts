import { posix } from "node:path";

/** `other` is source code that only a general check, such as `make test`, can vouch for. */
export type Language = "javascript" | "python" | "go" | "rust" | "jvm" | "other";

export type FileKind = Language | "prose" | "data";

const KINDS: [FileKind, RegExp][] = [
  ["javascript", /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$|^(?:package(?:-lock)?|[jt]sconfig.*)\.json$/],
  ["python", /\.py[ix]?$|^(?:pyproject\.toml|setup\.cfg|requirements.*\.txt|(?:uv|poetry)\.lock)$/],
  ["go", /\.go$|^go\.(?:mod|sum)$/],
  ["rust", /\.rs$|^Cargo\.(?:toml|lock)$/],
  ["jvm", /\.(?:java|kts?|scala|groovy|gradle)$|^pom\.xml$/],
  ["other", /\.(?:[ch](?:pp|xx)?|cc|hh|cs|fs|rb|php|swift|mm?|dart|exs?|erl|hs|ml|lua|pl|pm|zig|clj|jl)$/],
  ["prose", /\.(?:md|rst|adoc)$|^(?:LICEN[CS]E|NOTICE|AUTHORS|README|CHANGELOG)/],
];

export function kindOf(path: string): FileKind {
  const name = posix.basename(path);
  return KINDS.find(([, pattern]) => pattern.test(name))?.[0] ?? "data";
}

export function isSource(kind: FileKind): kind is Language {
  return kind !== "prose" && kind !== "data";
}
