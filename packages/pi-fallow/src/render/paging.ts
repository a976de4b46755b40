import { optionValue, parseArguments } from "../commands/arguments.ts";
import { operandsFor } from "../commands/operands.ts";
import { FOLDS } from "../reports/folds.ts";
import type { Entry, Report } from "../reports/model.ts";

export const PAGE_SIZE = 80;
export const NOT_SAVED = "these cannot be fetched without a saved report";
const MAX_PAGE_SIZE = 200;

/** Which part of a report to show: the arguments of `page`. */
export interface Paging {
  offset: number;
  limit?: number;
  type?: string;
  path?: string;
  severity?: string;
  search?: string;
  /** The fold to list. */
  in?: string;
  /** Lists the folded findings too. */
  unfold?: boolean;
  /** Lists the informational records too. */
  context?: boolean;
}

const FILTERS = ["type", "path", "severity", "search", "in"] as const;

export function parsePaging(args: readonly string[], cwd: string): { file: string; paging: Paging } {
  const { options, operands, refusals } = parseArguments("page", args);
  if (refusals[0]) throw new Error(refusals[0]);
  const [file = ""] = operandsFor("page", operands, cwd);
  const whole = (name: string, least: number, most: number): number | undefined => {
    const value = optionValue(options, name);
    if (value === undefined) return undefined;
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new Error(`${name} must be a whole number from ${least} to ${most}, but is "${value}".`);
  };
  const paging: Paging = {
    offset: whole("--offset", 0, 2 ** 31) ?? 0,
    limit: whole("--limit", 1, MAX_PAGE_SIZE),
    context: options.some(({ name }) => name === "--context"),
    unfold: options.some(({ name }) => name === "--unfold"),
    ...Object.fromEntries(FILTERS.map((name) => [name, optionValue(options, `--${name}`)])),
  };
  if (paging.in && !FOLDS.some((fold) => fold === paging.in))
    throw new Error(`--in takes one of ${FOLDS.join(", ")}, but is "${paging.in}".`);
  return { file, paging };
}

/** The exact tool call that shows `paging`. */
export function pageCall(report: Report, paging: Paging, detail?: "raw"): string {
  if (!report.path) return NOT_SAVED;
  const args = [report.path];
  for (const name of [...FILTERS, "limit", "offset"] as const) {
    if (paging[name]) args.push(`--${name}`, String(paging[name]));
  }
  if (paging.context) args.push("--context");
  if (paging.unfold) args.push("--unfold");
  return `fallow_run ${JSON.stringify({ command: "page", args, detail })}`;
}

export function isFiltered(paging: Paging): boolean {
  return FILTERS.some((name) => paging[name]);
}

/** A filter looks into the folds, so that its count is the whole truth. */
export function listsFolded(report: Report, paging: Paging): boolean {
  return report.isUnfolded || paging.unfold === true || isFiltered(paging);
}

/** All that a search looks through, in lower case. */
export function searchText(entry: Entry): string {
  const { section, type, status, severity, subject, note, evidence, action, places } = entry;
  return [section, type, status, severity, subject, note, evidence, action, ...places.map((place) => place.path)]
    .join("\n")
    .toLowerCase();
}

/** The part of `entries` that an offset and a limit ask for. */
export function sliceOf(entries: readonly Entry[], { offset, limit }: Paging): Entry[] {
  return entries.slice(offset, limit && offset + limit);
}

export function selectEntries(report: Report, paging: Paging): Entry[] {
  const { type, severity, context } = paging;
  const path = paging.path?.replace(/^@?\.\//, "");
  const search = paging.search?.toLowerCase();
  const entries = report.showRecords || context || type ? [...report.findings, ...report.records] : report.findings;
  const withFolded = listsFolded(report, paging);
  return entries.filter(
    (entry) =>
      (paging.in ? entry.fold === paging.in : withFolded || !entry.fold) &&
      (!type || entry.type === type || entry.section.toLowerCase() === type) &&
      (!severity || entry.severity === severity) &&
      (!path || entry.places.some((place) => place.path.includes(path))) &&
      (!search || searchText(entry).includes(search)),
  );
}
