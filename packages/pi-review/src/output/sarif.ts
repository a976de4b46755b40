// SARIF 2.1.0, as GitHub's code scanning and editors read it.
import { exactFixOf } from "../findings/exact-fix.ts";
import { blocks, type Finding } from "../findings/finding.ts";
import { fingerprintOf } from "../findings/fingerprint.ts";
import type { ReviewReport } from "../findings/report.ts";
import { SEVERITIES } from "../findings/schemas.ts";
import { commentText } from "./markdown.ts";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const BASELINE_STATES = { new: "new", "still-open": "unchanged", resolved: "absent" };

const RULES = SEVERITIES.map((severity) => ({
  id: `review/${severity}`,
  shortDescription: { text: `Review finding of ${severity} severity` },
}));

/** The findings that are open, and the dismissed ones as suppressed. */
export function sarifText({ findings, problems }: Pick<ReviewReport, "findings" | "problems">): string {
  const reported = findings.filter(({ verdict, outcome }) => verdict !== "refuted" && outcome !== "fixed");
  const invocation = {
    executionSuccessful: problems.length === 0,
    toolExecutionNotifications: problems.map((text) => ({ level: "error", message: { text } })),
  };
  const run = {
    tool: { driver: { name: "pi-review", rules: RULES } },
    invocations: [invocation],
    results: reported.map(resultOf),
  };
  return `${JSON.stringify({ $schema: SCHEMA, version: "2.1.0", runs: [run] }, null, 2)}\n`;
}

function resultOf(finding: Finding): object {
  const { id, title, scenario, severity, file, line, verdict, history, dismissed, proof } = finding;
  const artifactLocation = {
    uri: file.toWellFormed().split("/").map(encodeURIComponent).join("/"),
    uriBaseId: "%SRCROOT%",
  };
  const { code, words } = fingerprintOf(finding);
  return {
    ruleId: `review/${severity}`,
    ruleIndex: SEVERITIES.indexOf(severity),
    level: levelOf(finding),
    // In plain text, SARIF takes square brackets for a link.
    message: { text: `${title}\n\n${scenario}`.replace(/[[\]]/g, "\\$&"), markdown: commentText(finding) },
    locations: [{ physicalLocation: { artifactLocation, region: { startLine: line } } }],
    partialFingerprints: { "citedCode/v1": code, "title/v1": words.slice(0, 5).join(".") },
    baselineState: history && BASELINE_STATES[history],
    suppressions: dismissed ? [{ kind: "external", status: "accepted", justification: dismissed.reason }] : [],
    fixes: fixesOf(finding, artifactLocation),
    properties: { id, severity, verdict, blocking: blocks(finding), proof: proof?.status },
  };
}

function levelOf(finding: Finding): string {
  if (blocks(finding)) return "error";
  return finding.preExisting || finding.severity === "low" ? "note" : "warning";
}

function fixesOf(finding: Finding, artifactLocation: object): object[] | undefined {
  const fix = exactFixOf(finding);
  if (!fix) return undefined;
  const deletedRegion = { startLine: fix.firstLine, endLine: fix.firstLine + fix.before.length - 1 };
  const replacements = [{ deletedRegion, insertedContent: { text: fix.after.join("\n") } }];
  return [{ artifactChanges: [{ artifactLocation, replacements }] }];
}
