import { countOf } from "pi-workbench-core/host/text";
import { listPlaces, siteOf } from "../../bindings/sites.ts";
import type { Token } from "../../bindings/sources.ts";
import type { Choice } from "./choose.ts";
import { isHistory } from "./docs.ts";
import type { Proof } from "./prove.ts";

const MAX_PLACES = 20;

const placesOf = (tokens: Iterable<Token>, most?: number): string =>
  listPlaces(
    [...tokens].map((token) => siteOf(token)),
    most,
  );

/** What rests on the caller's word, and on no proof. */
export function describeByHand({ byHand: { include, exclude, dismissedFiles } }: Choice): string[] {
  const parts: string[] = [];
  if (include.size > 0) parts.push(`${include.size} included (${placesOf(include, MAX_PLACES)})`);
  if (exclude.size > 0) parts.push(`${exclude.size} excluded (${placesOf(exclude, MAX_PLACES)})`);
  if (dismissedFiles.size > 0) parts.push(`${countOf(dismissedFiles.size, "file")} excluded unread`);
  return parts.length > 0 ? [`Settled by hand, not proven: ${parts.join("; ")}.`] : [];
}

/** What keeps the old name. */
export function describeLeft({ otherBindings, choice: { left }, stale }: Proof): string[] {
  const { true: inHistory = [], false: inDocs = [] } = Object.groupBy(left.docs, (token) => `${isHistory(token)}`);
  const parts: string[] = [];
  if (otherBindings > 0) parts.push(`${countOf(otherBindings, "token")} of other bindings`);
  for (const [option, tokens] of Object.entries({ ...left, docs: inDocs })) {
    const places = placesOf(tokens, option === "docs" ? MAX_PLACES : undefined);
    if (tokens.length > 0) parts.push(`${tokens.length} in ${option} (${places}; ${option}: true renames them)`);
  }
  if (inHistory.length > 0) parts.push(`${inHistory.length} in changelogs (${placesOf(inHistory)})`);
  if (stale.length > 0) parts.push(`built declarations, which need a rebuild (${stale.slice(0, 3).join(", ")})`);
  return parts.length > 0 ? [`Left unchanged: ${parts.join("; ")}.`] : [];
}
