import { applyEdits, findNodeAtLocation, parseTree } from "jsonc-parser";
import { isDone } from "../reports/fixes.ts";
import { nonEmpty, text } from "../reports/json.ts";
import type { Entry } from "../reports/model.ts";
import type { Runner } from "../runner/runner.ts";
import { type Change, type FileChange, readText } from "./change.ts";
import { fileOf, type Rehearsal, type Rehearsed, rehearse } from "./rehearse.ts";

type Previewed = Omit<Rehearsal, "wanted">;

/** Fallow's own fix for one finding. `findings` are those of its report. */
export async function planOneFix(
  runner: Runner,
  previewed: Previewed,
  { finding, findings }: { finding: Entry; findings: readonly Entry[] },
  signal?: AbortSignal,
): Promise<Change> {
  const { request, preview } = previewed;
  const fixFor = (entry: Entry): Entry | undefined => preview.records.find((fix) => isFixOf(entry, fix));
  // Fallow skips some files whole, such as one with mixed line endings.
  const fix =
    fixFor(finding) ?? preview.records.find((one) => one.raw.type === "skipped" && fileOf(one) === fileOf(finding));
  if (!fix) throw new Error("Fallow offers no fix for this finding now. Press E to edit it, or S to suppress it.");
  if (!isDone(fix.raw)) throw new Error(`Fallow withholds this fix: ${fix.note || "it is not sure that it is safe"}.`);
  // A re-export of what is no longer exported would not compile.
  const reExports = findings.filter(({ raw }) => raw.is_re_export && raw.export_name === finding.raw.export_name);
  const wanted = [fix, ...(finding.raw.is_re_export ? [] : reExports.flatMap((entry) => fixFor(entry) ?? []))];
  const { files, fixes }: Rehearsed =
    fix.raw.type === "remove_dependency"
      ? { files: [withoutDependency(request.root, fix)], fixes: [fix] }
      : await rehearse(runner, { ...previewed, wanted }, signal);
  const others = fixes.filter((other) => other !== fix).map(({ subject }) => subject);
  const notes = nonEmpty([
    finding.doubt?.why,
    others.length > 0 && `These go with it: ${others.join(", ")}.`,
    fix.note && `${fix.subject}: ${fix.note}.`,
    fix.raw.type === "remove_dependency" && "No lock file is updated: run the package manager's install.",
  ]);
  return { title: `Fix: ${fix.subject}`, root: request.root, files, notes };
}

function isFixOf(finding: Entry, fix: Entry): boolean {
  const { export_name, member_name, package_name, entry_name, location } = finding.raw;
  const { raw, places } = fix;
  const line = places[0]?.line;
  return (
    fileOf(fix) === fileOf(finding) &&
    (raw.name ?? raw.package ?? raw.entry_name) === (export_name ?? member_name ?? package_name ?? entry_name) &&
    (line ? line === finding.places[0]?.line : raw.location === location)
  );
}

// JSON takes no comment that could hold Fallow's other removals back, so this one is made here.
function withoutDependency(root: string, fix: Entry): FileChange {
  const path = fileOf(fix);
  const before = readText(root, path);
  const tree = parseTree(before.replace(/^\uFEFF/, " "));
  const property = (tree && findNodeAtLocation(tree, [text(fix.raw.location), text(fix.raw.package)]))?.parent;
  const list = property?.parent;
  if (!property || !list?.children) throw new Error(`${path} no longer lists ${fix.raw.package}.`);
  const index = list.children.indexOf(property);
  const previous = list.children[index - 1];
  const next = list.children[index + 1];
  // Each way takes one comma and one line break with it. The library's own removal would reformat the neighbours.
  const start = next ? property.offset : previous ? previous.offset + previous.length : list.offset + 1;
  const end = next ? next.offset : previous ? property.offset + property.length : list.offset + list.length - 1;
  return { path, before, after: applyEdits(before, [{ offset: start, length: end - start, content: "" }]) };
}
