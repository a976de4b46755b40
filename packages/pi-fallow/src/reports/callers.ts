import { countOf } from "pi-workbench-core/host";
import { joinParts } from "./json.ts";
import { type Callers, createEntry, type Entry } from "./model.ts";

type Reference = Callers["references"][number];

const SECTIONS = {
  use: "Proven by refs",
  declaration: "Also declared, so a type may require it",
  import: "Imported or re-exported, says refs",
  unproven: "Possible uses that refs could not settle",
};

function kindOf({ isProven, role }: Reference): keyof typeof SECTIONS {
  return isProven ? role : "unproven";
}

export function hasProvenUse({ references }: Callers): boolean {
  return references.some((reference) => kindOf(reference) === "use");
}

/** Whether `refs` looked everywhere and found nothing that depends on it. */
export function isProvedUnused({ references, gaps, failure }: Callers): boolean {
  return !failure && references.length === 0 && gaps.length === 0;
}

/** What `refs` showed, as a sentence without its full stop. */
export function describeCallers(callers: Callers): string {
  const { label, references, omitted, gaps, failure } = callers;
  if (failure) return `refs could not check ${label}: ${failure.replace(/\.$/, "")}`;
  if (isProvedUnused(callers)) return `${label} is NOT used: refs finds no reference`;
  const count = (kind: keyof typeof SECTIONS): number => references.filter((one) => kindOf(one) === kind).length;
  if (hasProvenUse(callers))
    return `${label} IS used: refs proves ${omitted > 0 ? "at least " : ""}${countOf(count("use"), "use")}`;
  const reasons = [
    count("declaration") > 0 && "another declaration is tied to it",
    count("import") > 0 && "another file imports or re-exports it",
    count("unproven") > 0 && `${countOf(count("unproven"), "line")} may use it`,
    gaps.length > 0 && `refs could not see everything (${gaps.slice(0, 3).join("; ")})`,
  ];
  return `${label} has no proven use, but check first: ${joinParts(reasons, "; ")}`;
}

export function listCallers(all: readonly Callers[]): Entry[] {
  return Object.entries(SECTIONS).flatMap(([kind, section]) =>
    all.flatMap(({ label, references }) =>
      references
        .filter((reference) => kindOf(reference) === kind)
        .map(({ path, line }) =>
          createEntry(section, { type: "reference", places: [{ path, line }], subject: all.length > 1 ? label : "" }),
        ),
    ),
  );
}
