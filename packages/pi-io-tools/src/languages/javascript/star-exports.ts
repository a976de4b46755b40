import type { Resolver } from "../../bindings/resolver.ts";
import type { Token } from "../../bindings/sources.ts";
import { TextDocument } from "../../text/document.ts";

const STAR_EXPORT = /\bexport\s+(?:type\s+)?\*\s*from\s*["']/g;

/** Two exports of one name that meet in an `export *` hide each other, though no file need mention either. */
export async function starClashes(
  resolver: Resolver,
  members: ReadonlySet<Token>,
  existing: readonly Token[],
  newName: string,
): Promise<{ reason: string; tokens: Token[] }> {
  const reason = `an export * would offer this ${newName} too`;
  const isOffered = ({ role, isExposed, scope }: Token): boolean =>
    role === "export" || (role === "import" && scope === undefined) || (isExposed === true && scope === -1);
  const ours = new Set([...members].filter(isOffered).map(({ source }) => source.real));
  const rivals = existing.filter(isOffered);
  if (ours.size === 0 || rivals.length === 0) return { reason, tokens: [] };

  const targets = new Map<string, string[]>();
  for (const path of resolver.projectFiles) targets.set(path, await starTargets(resolver, path));
  const clashing = [...targets.keys()].flatMap((barrel) => {
    const merged = new Set([barrel]);
    for (const path of merged) for (const target of targets.get(path) ?? []) merged.add(target);
    return merged.size > 1 && [...merged].some((path) => ours.has(path))
      ? rivals.filter(({ source }) => merged.has(source.real))
      : [];
  });
  return { reason, tokens: clashing };
}

async function starTargets(resolver: Resolver, path: string): Promise<string[]> {
  const text = resolver.textOf(path);
  const offsets = [...text.matchAll(STAR_EXPORT)].map((match) => match.index + match[0].length);
  if (offsets.length === 0) return [];
  resolver.client.show(path, text);
  const document = new TextDocument(text);
  const places = offsets.map((offset) => {
    const line = document.lineAt(offset);
    return resolver.client.definitions(
      { path, line: line - 1, character: offset - document.start(line) },
      resolver.signal,
    );
  });
  return (await Promise.all(places)).flat().map((place) => place.path);
}
