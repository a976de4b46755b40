import { messageOf } from "pi-workbench-core/host";
import type { StaticFinding, StaticFindingsAnswer, StaticFindingsRequest } from "pi-workbench-core/protocol";
import { buildRequest, type FallowCall } from "../commands/request.ts";
import { NothingToAnalyse } from "../commands/sources.ts";
import { Locator } from "../render/locator.ts";
import { warningsOf } from "../render/warnings.ts";
import { distinct } from "../reports/degradations.ts";
import { joinParts } from "../reports/json.ts";
import type { Entry, Report } from "../reports/model.ts";
import { analyse } from "../runner/analyse.ts";
import type { Session } from "../session.ts";

/** What the working tree introduced against a commit, untracked files included. */
export function staticFindings(session: Session, request: StaticFindingsRequest): Promise<StaticFindingsAnswer> {
  return analyseChange(session, request).catch((error) => {
    if (!(error instanceof NothingToAnalyse)) throw error;
    return { source: "Fallow", findings: [], degraded: [error.message] };
  });
}

async function analyseChange(
  session: Session,
  { cwd, base, signal }: StaticFindingsRequest,
): Promise<StaticFindingsAnswer> {
  const run = async (call: FallowCall): Promise<Report> =>
    (await analyse(session.runner, await buildRequest(call, cwd), { signal })).report;
  const [report, scan] = await Promise.all([
    run({ command: "audit", args: ["--base", base, "--gate", "new-only"] }),
    // An audit leaves security out. Under its gate, the scan lists only the candidates on changed lines.
    run({ command: "security", args: ["--changed-since", base, "--gate", "new"] }).catch((error) => ({
      findings: [],
      degradations: [{ kind: "partial" as const, message: `The security scan failed. ${messageOf(error)}` }],
    })),
  ]);
  const introduced = [
    ...scan.findings,
    ...report.findings.filter(({ status }) => status === "introduced" || status === "worsened"),
  ];
  const unattributed = report.findings.filter((finding) => !finding.status).length;
  const locator = new Locator(report.run, cwd);
  await locator.load(introduced.flatMap((finding) => finding.places.slice(0, 1)));
  await locator.announce(session.pi.events);
  const degradations = distinct([...report.degradations, ...scan.degradations]);
  const degraded = new Set(warningsOf({ degradations, isUnfolded: false, run: report.run }));
  if (unattributed > 0)
    degraded.add(`Left out, as Fallow could not say whether the change introduced them: ${unattributed}.`);
  return {
    source: `Fallow ${report.fallowVersion}`,
    findings: introduced.map((finding) => toStaticFinding(finding, locator)),
    degraded: [...degraded],
  };
}

function toStaticFinding(finding: Entry, locator: Locator): StaticFinding {
  const [place = { path: "." }, ...others] = finding.places;
  const elsewhere = others
    .slice(0, 5)
    .map((other) => locator.label(other))
    .join(", ");
  const what = joinParts([finding.subject, finding.note, elsewhere && `also at ${elsewhere}`]);
  return {
    kind: finding.type,
    message: joinParts([joinParts([finding.section, what], ": "), finding.evidence || finding.doubt?.why], ". "),
    file: place.path,
    line: place.line,
    anchor: locator.anchor(place),
  };
}
