import { SymbolKind } from "vscode-languageserver-protocol";
import { analyse, requireParsed } from "../../../packages/pi-io-tools/src/languages/analyse.ts";
import { TextDocument } from "../../../packages/pi-io-tools/src/text/document.ts";
import type { Row } from "../measure.ts";
import { type Project, textOf } from "../projects/project.ts";
import { isCallable, type ServerSymbol } from "./symbols.ts";

interface Lines {
  first: number;
  last: number;
}

const TYPES: SymbolKind[] = [SymbolKind.Class, SymbolKind.Struct, SymbolKind.Interface, SymbolKind.Enum];

/** Servers differ on whether comments, attributes and a template's head belong to a declaration. */
const PREAMBLE = /\/\*[\s\S]*?\*\/|\/\/.*|#\[[\s\S]*?\]$|@\w+.*|template\s*<.*>$/gm;

function agree(document: TextDocument, ours: Lines, theirs: Lines): boolean {
  const [first = 0, later = 0] = [ours.first, theirs.first].sort((a, b) => a - b);
  const between = document.lines.slice(first - 1, later - 1).join("\n");
  return ours.last === theirs.last && between.replace(PREAMBLE, "").trim() === "";
}

/** A function or type that the map lacks disagrees. Fields and constants count where the map has them. */
export async function rangeRow(project: Project, symbols: readonly ServerSymbol[]): Promise<Row> {
  const tally = { compared: 0, agreed: 0 };
  for (const [path, inFile] of Map.groupBy(symbols, (symbol) => symbol.path)) {
    const document = new TextDocument(textOf(project, path));
    const outline = requireParsed(await analyse(path, document), path).outline();
    for (const symbol of inFile) {
      const entries = outline.filter(
        (entry) =>
          entry.path.at(-1)?.replace("~", "") === symbol.name &&
          entry.first <= symbol.line &&
          symbol.line <= entry.last,
      );
      const isExpected = isCallable(symbol) || (TYPES.includes(symbol.kind) && symbol.last > symbol.first);
      if (entries.length === 0 && !isExpected) continue;
      tally.compared++;
      if (entries.some((entry) => agree(document, entry, symbol))) tally.agreed++;
      else {
        const ours = entries.map(({ first, last }) => `${first}-${last}`).join(", ") || "no entry";
        console.error(`DIFFERS ${project.title} ${path} ${symbol.name}: ${ours}, not ${symbol.first}-${symbol.last}`);
      }
    }
  }
  return {
    work: `Ranges in the maps of ${project.title} that agree with its server's`,
    value: (100 * tally.agreed) / tally.compared,
    unit: "%",
    target: { atLeast: 99.5 },
    detail: `${tally.agreed} of ${tally.compared}`,
  };
}
