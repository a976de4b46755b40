import { dirname, join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import { findUp } from "../../files/find-up.ts";
import { textOnDisk } from "../../files/layout.ts";

interface Tsconfig {
  extends?: string | string[];
  compilerOptions?: { baseUrl?: string; paths?: Record<string, string[]>; checkJs?: boolean };
}

type Reader = (path: string) => string | undefined;

export const TSCONFIG_NAME = /^[tj]sconfig.*\.json$/;
const MAX_EXTENDS = 10;

/** What a manifest holds, or nothing if it is damaged. */
export function parseManifest<T extends object>(text: string): Partial<T> {
  const value: unknown = parse(text.replace(/^\uFEFF/, ""));
  return typeof value === "object" && value !== null ? value : {};
}

/** A configuration and those that it extends, the one that wins first. */
export function tsconfigChain(
  path: string,
  read: Reader = textOnDisk,
  depth = 0,
): { path: string; config: Tsconfig }[] {
  const text = read(path);
  if (!text) return [];
  const config = parseManifest<Tsconfig>(text);
  const parents = depth < MAX_EXTENDS ? [config.extends ?? []].flat() : [];
  const inherited = parents
    .toReversed()
    .flatMap((parent) => tsconfigChain(parentPath(dirname(path), String(parent)), read, depth + 1));
  return [{ path, config }, ...inherited];
}

export function baseUrlOf(chain: ReturnType<typeof tsconfigChain>): string | undefined {
  const owner = chain.find(({ config }) => typeof config.compilerOptions?.baseUrl === "string");
  return owner && resolve(dirname(owner.path), owner.config.compilerOptions?.baseUrl ?? ".");
}

function parentPath(folder: string, parent: string): string {
  const name = parent.replace(/(?:\.json)?$/, ".json");
  if (parent.startsWith(".")) return resolve(folder, name);
  return findUp(folder, join("node_modules", name), join("node_modules", parent, "tsconfig.json")) ?? "";
}
