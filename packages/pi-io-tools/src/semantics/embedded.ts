import { closeSync, openSync, readSync } from "node:fs";
import { basename, extname } from "node:path";
import type { Provider } from "./lsp/providers.ts";

type Family = Provider["family"];

/** Files in no language of ours, and the parts of them that are code all the same. */
const HOSTS: Record<Family, { name: RegExp; code: RegExp }> = {
  // Scripts, template expressions, event handlers, and the bound attributes of Angular, Vue and Alpine.
  script: {
    name: /\.html?$/i,
    code: /<script\b[^>]*>.*?(?:<\/script|$)|\{\{.*?(?:\}\}|$)|\s(?:on|[([*@:]|(?:v|x|ng)-)[^\s=<>]*=(?:"[^"]*"|'[^']*')/gis,
  },
  // Entry points, as in `tool = "package.module:main"`.
  python: { name: /^(?:pyproject\.toml|setup\.cfg)$/, code: /(?<=\p{ID_Continue}):[\p{ID_Continue}.]+/gu },
};
const SHEBANGS: Record<Family, RegExp> = {
  script: /^#!.*\b(?:node|bun|deno|tsx|zx)\b/,
  python: /^#!.*\b(?:python|pypy|uv\b)/,
};

/** Whether a file may hold code of this family, though its name does not say so. */
export function mayEmbedCode(family: Family, path: string): boolean {
  return extname(path) === "" || HOSTS[family].name.test(basename(path));
}

/** Whether such a file is worth reading. One without an extension may be anything, so its first line decides. */
export function embedsCode(family: Family, path: string): boolean {
  if (extname(path) !== "") return true;
  const head = Buffer.alloc(200);
  const descriptor = openSync(path, "r");
  try {
    return SHEBANGS[family].test(head.toString("utf8", 0, readSync(descriptor, head)));
  } finally {
    closeSync(descriptor);
  }
}

/** The first of `offsets`, which are in order, that is in code and not in the prose or data around it. */
export function firstInCode(
  family: Family,
  path: string,
  text: string,
  offsets: readonly number[],
): number | undefined {
  const { name, code } = HOSTS[family];
  if (!name.test(basename(path))) return offsets[0];
  let next = 0;
  for (const { index, 0: part } of text.matchAll(code)) {
    while ((offsets[next] ?? Number.POSITIVE_INFINITY) < index) next++;
    if ((offsets[next] ?? Number.POSITIVE_INFINITY) < index + part.length) return offsets[next];
  }
  return undefined;
}
