import { isInside } from "pi-workbench-core/host";
import type { Token } from "../../bindings/sources.ts";
import { nameFile } from "../../files/locate.ts";

export type Side = "include" | "exclude";

/** One entry of `include` or `exclude`. Without a line it stands for a whole file or folder. */
interface Ruling {
  side: Side;
  written: string;
  real: string;
  line: number | undefined;
  column: number | undefined;
}

/** What a rename's caller can decide on. */
export interface Undecided {
  /** Tokens that are proven neither way. */
  doubtful: readonly Token[];
  /** The name as plain text. */
  mentions: readonly Token[];
  /** Files that may hold the name, and whose text cannot be renamed. */
  unreadable: readonly string[];
  members: ReadonlySet<Token>;
  others: readonly Token[];
}

export interface Settlement {
  include: Set<Token>;
  exclude: Set<Token>;
  /** Those of `unreadable` that were excluded. */
  dismissedFiles: Set<string>;
}

// An anchor's hash may follow the line. It has three digits, as a column may, so a column is one that holds a token.
const ENTRY = /^(.+?)(?::(\d+)(?::(\d+)|:[0-9a-f]{3})?)?$/s;

/** Reads `include` and `exclude`. An entry that settles nothing, or goes against a proof, is refused. */
export function settle(
  lists: Partial<Record<Side, string[] | undefined>>,
  undecided: Undecided,
  name: string,
  cwd: string,
): Settlement {
  const rulings = (["include", "exclude"] as const).flatMap((side) =>
    (lists[side] ?? []).filter(Boolean).map((written) => readRuling(side, written, cwd)),
  );
  const decided = new Map<Token, Ruling>();
  const dismissedFiles = new Set<string>();
  // The narrower entry wins, so that a file can be included apart from one line.
  for (const ruling of rulings.sort((a, b) => narrowness(a) - narrowness(b))) {
    const tokens = tokensFor(ruling, undecided);
    const files = ruling.side === "exclude" ? undecided.unreadable.filter((path) => isInside(ruling.real, path)) : [];
    if (tokens.length + files.length === 0) assertAgrees(ruling, undecided, name);
    for (const path of files) dismissedFiles.add(path);
    for (const token of tokens) {
      const earlier = decided.get(token);
      if (earlier && earlier.side !== ruling.side && narrowness(earlier) === narrowness(ruling))
        throw refusal(`${ruling.written} is in both include and exclude`);
      decided.set(token, ruling);
    }
  }
  const on = (side: Side): Set<Token> =>
    new Set([...decided.keys()].filter((token) => decided.get(token)?.side === side));
  return { include: on("include"), exclude: on("exclude"), dismissedFiles };
}

function readRuling(side: Side, written: string, cwd: string): Ruling {
  const [, path = written, line, column] = ENTRY.exec(written.trim()) ?? [];
  const { real } = nameFile(cwd, path);
  return { side, written, real, line: Number(line) || undefined, column: Number(column) || undefined };
}

function narrowness({ real, line, column }: Ruling): number {
  return real.length + Number(line !== undefined) + Number(column !== undefined);
}

/** A line with a doubtful token may hold a mention too, and a whole file holds many. Those are not meant. */
function tokensFor(ruling: Ruling, { doubtful, mentions, members }: Undecided): Token[] {
  const isExclusion = ruling.side === "exclude";
  // A doubt about a token of the binding itself is whether it may be renamed at all.
  const open = tokensUnder(ruling, doubtful).filter((token) => !(isExclusion && members.has(token)));
  const takesMentions = open.length === 0 && (isExclusion || ruling.line !== undefined);
  return takesMentions ? tokensUnder(ruling, mentions) : open;
}

function tokensUnder({ real, line, column }: Ruling, tokens: readonly Token[]): Token[] {
  if (line === undefined) return tokens.filter(({ source }) => isInside(real, source.real));
  const onLine = tokens.filter((token) => token.source.real === real && token.line === line);
  const atColumn = onLine.filter((token) => token.column === column);
  const mayBeHash = column === undefined || String(column).length === 3;
  return atColumn.length === 0 && mayBeHash ? onLine : atColumn;
}

/** An entry that only repeats a proof does no harm. */
function assertAgrees(ruling: Ruling, { members, others, unreadable }: Undecided, name: string): void {
  const { side, written } = ruling;
  const belongs = tokensUnder(ruling, [...members]).length > 0;
  const isOther = tokensUnder(ruling, others).length > 0;
  if (side === "include" ? belongs : isOther) return;
  if (belongs) throw refusal(`exclude names ${written}, where ${name} is proven to be this binding`);
  if (isOther) throw refusal(`include names ${written}, where ${name} is proven to be another binding`);
  if (unreadable.includes(ruling.real)) throw refusal(`include names ${written}, which cannot be rewritten`);
  throw refusal(`${side} names ${written}, which holds no unresolved ${name}`);
}

function refusal(reason: string): Error {
  return new Error(
    `Rename blocked: ${reason}. Nothing was written. Give path:line of lines that a dry run lists as unresolved.`,
  );
}
