import { resolve } from "node:path";
import { displayPath } from "pi-workbench-core/host";
import type { Entry, Fold, RunRecord } from "./model.ts";

/** In the order in which they are listed. */
export const FOLDS: readonly Fold[] = ["tests", "examples", "benchmarks", "fixtures", "inherited"];

/** The first match wins: fixtures lie inside tests, and examples have tests of their own. */
const AREAS: [Fold, RegExp][] = [
  ["fixtures", /(?:^|\/)(?:(?:test-)?fixtures?|__(?:test)?fixtures__|__mocks__|test-?data)\//],
  ["examples", /(?:^|\/)(?:examples?|samples|demos)\/|\.stories\.\w+$/],
  ["benchmarks", /(?:^|\/)bench(?:marks?)?\/|\.bench\.\w+$/],
  ["tests", /(?:^|\/)(?:tests?|__tests__|e2e|cypress)\/|^specs?\/|\.(?:test|spec|test-d|cy)\.\w+$/],
];

function areaOf(path: string): Fold | undefined {
  return AREAS.find(([, pattern]) => pattern.test(path))?.[0];
}

/** Folds the findings that lie wholly outside the project's own code, unless the call named that very place. */
export function foldByArea(findings: readonly Entry[], { args, root }: RunRecord): Entry[] {
  const named = args.map((word) => displayPath(root, resolve(root, word.replace(/^--[\w-]+=|^@/, ""))));
  const asked = new Set(named.flatMap((path) => [areaOf(path), areaOf(`${path}/`)]));
  const known = new Map<string, Fold | undefined>();
  const areaAt = ({ path }: { path: string }): Fold | undefined => {
    if (!known.has(path)) known.set(path, areaOf(path));
    return known.get(path);
  };
  return findings.map((entry) => {
    const { places, relation } = entry;
    const fold = places[0] && areaAt(places[0]);
    if (!fold || asked.has(fold)) return entry;
    const own = places.find((place) => !areaAt(place));
    if (!own) return { ...entry, fold };
    // A row shows its first place, and the one in the project's own code is why it is not folded.
    return relation === "chain" ? entry : { ...entry, places: [own, ...places.filter((place) => place !== own)] };
  });
}

/** What a change introduced is listed wherever it lies, and the rest is only counted. */
export function foldInherited(findings: readonly Entry[]): Entry[] {
  return findings.map((entry) => (entry.status === "inherited" ? { ...entry, fold: "inherited" } : entry));
}
