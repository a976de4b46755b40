import { homedir } from "node:os";
import { displayPath, isInside } from "../host/paths.ts";
import { oneLine } from "../host/text.ts";
import { SUITE } from "./installed.ts";
import type { PackageSurvey, SettingsFileStatus, Survey } from "./survey.ts";

/** A section that no loaded package has anything for is left out. */
export function describeSurvey(survey: Survey, cwd: string): string {
  const { packages } = survey;
  const sections: [heading: string, lines: string[]][] = [
    [`pi-workbench: ${packages.length} of ${SUITE.length} packages`, describePackages(packages)],
    ["Settings (change them with /workbench settings)", describeSettings(survey, cwd)],
    ["Check", describeCheck(packages)],
    ["Programs", describePrograms(packages)],
  ];
  const filled = sections.filter(([, lines]) => lines.length > 0);
  return filled.flatMap(([heading, lines]) => [heading, ...lines.map((line) => `  ${oneLine(line)}`)]).join("\n");
}

/** From the project, or else from `~`. */
export function shortPath(path: string, cwd: string): string {
  const isAtHome = isInside(homedir(), path) && (cwd === homedir() || !isInside(cwd, path));
  return isAtHome ? `~/${displayPath(homedir(), path)}` : displayPath(cwd, path);
}

function describePackages(packages: PackageSurvey[]): string[] {
  const labelOf = ({ name, version }: PackageSurvey): string => `${name} ${version}`;
  const width = Math.max(...packages.map((each) => labelOf(each).length));
  const lines = packages.flatMap((each) => {
    const { commands, tools, unknown } = each;
    const offers = commands.length > 0 ? commands.map((name) => `/${name}`) : tools.map((name) => `the ${name} tool`);
    const line = `${labelOf(each).padEnd(width)}  ${offers.join(" ")}`.trimEnd();
    return unknown ? [line, `  ${unknown}`] : [line];
  });
  const absent = SUITE.filter((name) => !packages.some((each) => each.name === name));
  return absent.length > 0 ? [...lines, `Not loaded: ${absent.join(", ")}`] : lines;
}

function describeSettings({ packages, whyUntrusted }: Survey, cwd: string): string[] {
  const files = packages.flatMap((each) => each.files);
  const named = (wanted: SettingsFileStatus["status"]): string[] =>
    files.filter(({ status }) => status === wanted).map(({ path }) => shortPath(path, cwd));
  const shorten = (sentence: string): string =>
    files.reduce((text, { path }) => text.replaceAll(path, () => shortPath(path, cwd)), sentence);

  const lines = named("in-force").map((path) => `In force: ${path}`);
  for (const problem of packages.flatMap((each) => each.settingsProblems)) lines.push(`Mistake: ${shorten(problem)}`);
  if (whyUntrusted) lines.push(`Ignored: ${named("untrusted").join(", ")}, because ${whyUntrusted}`);
  const plain = packages.filter(
    (each) => each.files.length > 0 && each.files.every(({ status }) => status === "absent"),
  );
  if (plain.length > 0) lines.push(`No file, so the defaults hold: ${plain.map(({ name }) => name).join(", ")}`);
  return lines;
}

/** The packages are named only where their own settings make them differ. */
function describeCheck(packages: PackageSurvey[]): string[] {
  const checkers = packages.filter(({ check }) => check.length > 0);
  const agree = new Set(checkers.map(({ check }) => check.join("\n"))).size <= 1;
  if (agree) return checkers[0]?.check ?? [];
  return checkers.flatMap(({ name, check }) => check.map((line) => `${name}: ${line}`));
}

function describePrograms(packages: PackageSurvey[]): string[] {
  const found = new Set<string>();
  const missing = new Set<string>();
  for (const program of packages.flatMap(({ programs }) => programs)) {
    if ("found" in program) found.add(program.found);
    else missing.add(`Missing, for ${program.purpose}: ${program.missing}`);
  }
  return found.size > 0 ? [`Found: ${[...found].join(", ")}`, ...missing] : [...missing];
}
