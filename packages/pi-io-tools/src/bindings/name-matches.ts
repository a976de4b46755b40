import type { ReferenceReport } from "./references.ts";
import { opaqueSite, siteOf } from "./sites.ts";
import type { Survey } from "./sources.ts";
import { isText } from "./token.ts";

/** What can be said of a name without a server. `missing` says why there is none, and how to get it. */
export function nameMatches(
  { sources, opaque }: Survey,
  isWanted: (path: string) => boolean,
  missing: string,
): ReferenceReport {
  const tokens = sources.filter(({ real }) => isWanted(real)).flatMap((source) => source.tokens);
  const inCode = tokens.filter((token) => !isText(token)).map((token) => siteOf(token));
  const unanalysed = opaque.filter(({ real }) => isWanted(real)).flatMap(opaqueSite);
  return {
    authority: `Provider: none. ${missing}`,
    sections: [
      { tier: "name match", about: "in code; any may be another binding", sites: [...inCode, ...unanalysed] },
      {
        tier: "name match",
        about: "in strings and comments",
        sites: tokens.filter(isText).map((token) => siteOf(token)),
      },
    ],
    gaps: ["no language server, so only names were matched"],
    notes: [],
    isLocal: false,
  };
}
