// Brings the findings of an earlier review up to date with the code, and pairs them with those just found.
import type { CitedPlace, Unnumbered } from "../findings/finding.ts";
import { describesSameDefect, fingerprintOf, isSameFinding } from "../findings/fingerprint.ts";
import { citesSameCode, followPlace } from "../findings/place.ts";
import type { CitableCode } from "../scope/code.ts";
import type { ReviewScope } from "../scope/scope.ts";
import { isChanged } from "./claims.ts";

/** What an earlier review of the same subject left. */
export interface Earlier {
  /** Those that were not refuted. */
  findings: Unnumbered[];
  /** Those that its change held. */
  files: string[];
  isSameState: boolean;
  isSameBase: boolean;
  /** What has changed since. Absent when finders must see the whole change. */
  since?: ReviewScope;
}

/** Each earlier finding at its present place. One whose file has gone, or is as it was before the change, is resolved. */
export async function carryOver(earlier: Earlier, scope: ReviewScope, code: CitableCode): Promise<Unnumbered[]> {
  const carried: Unnumbered[] = [];
  for (const finding of earlier.findings) {
    const open: Unnumbered = {
      ...finding,
      history: "still-open",
      outcome: "open",
      note: undefined,
      isPastCeiling: undefined,
      isUnchecked: undefined,
    };
    const now = earlier.isSameState ? open : await followed(open, { earlier, scope, code });
    if (now) carried.push(now);
  }
  return carried;
}

// fallow-ignore-next-line complexity -- A flat list: one guard for each way in which a file can have gone.
async function followed(
  finding: Unnumbered,
  { earlier, scope, code }: { earlier: Earlier; scope: ReviewScope; code: CitableCode },
): Promise<Unnumbered | undefined> {
  const moves = [...(earlier.since?.files ?? []), ...scope.files];
  const file = moves.find(({ renamedFrom }) => renamedFrom === finding.file)?.path ?? finding.file;
  const source = await code.read(file);
  const resolved = (note: string): Unnumbered => ({
    ...finding,
    verdict: "refuted",
    votes: undefined,
    history: "resolved",
    note,
  });
  const isInChange = [...scope.files, ...scope.skipped].some(({ path }) => path === file);
  // On another base its code may have been merged, defect and all, which is no resolution.
  if (!isInChange && !earlier.isSameBase) return undefined;
  // It concerns a file that the change added and then deleted, which neither end holds.
  if (!source && finding.deleted) return finding;
  if (!source || (source.deleted && !finding.deleted)) return resolved("Its file has been deleted.");
  // An edit that puts a file back can itself be the defect, and then the file was no part of the earlier change.
  const isPutBack = !isInChange && earlier.files.includes(file);
  if (isPutBack && !finding.preExisting) return resolved("Its file is again as it was before the change.");

  return movedTo({ ...followPlace(finding, source.lines), file, deleted: source.deleted }, finding, { earlier, scope });
}

/** The finding at its new place, without what held only for the code as it was. */
function movedTo(
  place: CitedPlace,
  finding: Unnumbered,
  { earlier, scope }: { earlier: Earlier; scope: ReviewScope },
): Unnumbered {
  const mayBeInBase = finding.preExisting || (!earlier.isSameBase && citesSameCode(finding, place));
  const { proof } = finding;
  return {
    ...finding,
    ...place,
    renamedFrom: place.file === finding.file ? finding.renamedFrom : finding.file,
    preExisting: mayBeInBase && !isChanged(scope, place),
    replacement: citesSameCode(finding, place) ? finding.replacement : undefined,
    proof: proof?.status === "reproduced" ? { ...proof, isEarlier: true } : undefined,
  };
}

/** The fresh findings, each marked new or still open, and then the carried ones that no finder reported again. */
export function withCarried(fresh: Unnumbered[], carried: Unnumbered[]): Unnumbered[] {
  const unmatched = new Set(carried);
  const marked = fresh.map((finding): Unnumbered => {
    const twin = [...unmatched].find((other) => isReportedAgain(other, finding));
    if (!twin) return { ...finding, history: "new" };
    unmatched.delete(twin);
    // A finder who rates it more mildly this time has not mended it.
    const blocking = finding.blocking || twin.blocking;
    const preExisting = finding.preExisting && twin.preExisting;
    return { ...finding, blocking, preExisting, history: "still-open", proof: finding.proof ?? twin.proof };
  });
  return [...marked, ...unmatched];
}

function isReportedAgain(earlier: Unnumbered, fresh: Unnumbered): boolean {
  if (earlier.file !== fresh.file || earlier.history === "resolved") return false;
  if (Boolean(earlier.dismissed) !== Boolean(fresh.dismissed)) return false;
  if (earlier.dismissed && fresh.repeats === earlier.title) return true;
  if (earlier.line === fresh.line && describesSameDefect(earlier, fresh)) return true;
  return isSameFinding(fingerprintOf(earlier), fingerprintOf(fresh));
}
