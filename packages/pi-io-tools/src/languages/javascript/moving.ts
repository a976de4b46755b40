import { basename, dirname, extname, join } from "node:path";
import type { Moving, Relocation, Repairs } from "../../bindings/moving.ts";
import { byExtension } from "../../files/by-extension.ts";
import { layoutAfter, type PathMove, pathAfter } from "../../files/layout.ts";
import type { Grammar } from "../../syntax/grammar.ts";
import { applySplices } from "../../text/splice.ts";
import type { Language } from "../language.ts";
import { repairManifests } from "./move-manifests.ts";
import { type Reference, referencesIn } from "./move-references.ts";
import { Respeller } from "./move-specifiers.ts";

const OWN_LOCATION = /(?<!createRequire\()\b(?:__dirname|import\.meta\.(?:url|dirname))\b/g;

export function movingFor(dialects: readonly Language[]): Moving {
  // A component has none, and is searched as plain text.
  const grammarOf = (path: string): Grammar | undefined => byExtension(dialects, extname(path))?.grammar;
  return {
    companions,
    async repair(relocation, repairs) {
      const { moves, before, suspects } = relocation;
      repairManifests(relocation, repairs);
      // An alias that has followed its target leaves the imports that use it as they are.
      const manifests = [...repairs.splices].map(
        ([path, splices]) => [pathAfter(moves, path), applySplices(before.textOf(path), splices)] as const,
      );
      const respeller = new Respeller(moves, before, layoutAfter(before, moves, new Map(manifests)));
      for (const path of suspects) {
        const text = before.textOf(path);
        for (const reference of await referencesIn(text, grammarOf(path)))
          repairOne(path, reference, respeller, repairs);
        warnOfOwnLocation(path, text, relocation, repairs);
      }
    },
  };
}

function repairOne(path: string, reference: Reference, respeller: Respeller, repairs: Repairs): void {
  const { from, to, text, statement = reference } = reference;
  const outcome = respeller.respell(reference, path);
  if (outcome.status === "unknown") return;
  repairs.settle(path, statement);
  if (outcome.status === "blocked") repairs.blockers.push({ path, offset: from, reason: outcome.reason });
  if (outcome.status !== "spelt") return;
  if (outcome.text !== text) repairs.change(path, { from, to, text: outcome.text });
  if (outcome.warning) repairs.warnings.push({ path, offset: from, reason: outcome.warning });
}

function warnOfOwnLocation(path: string, text: string, { moves }: Relocation, repairs: Repairs): void {
  if (dirname(pathAfter(moves, path)) === dirname(path)) return;
  for (const { index } of text.matchAll(OWN_LOCATION)) {
    if (!repairs.isSettled(path, index))
      repairs.warnings.push({ path, offset: index, reason: "This depends on the folder that the file is in" });
  }
}

/** Tools find these by their names: declarations, a manual mock, and a test's snapshots. */
function companions({ from, to }: PathMove): PathMove[] {
  const twins = [
    (path: string) => path.replace(/\.([cm]?)jsx?$/, ".d.$1ts"),
    (path: string) => join(dirname(path), "__mocks__", basename(path)),
    (path: string) => join(dirname(path), "__snapshots__", `${basename(path)}.snap`),
  ];
  return twins
    .map((twin) => ({ from: twin(from), to: twin(to) }))
    .filter((twin) => twin.from !== from && twin.to !== to);
}
