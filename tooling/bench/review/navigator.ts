import { numbered, type Unnumbered } from "../../../packages/pi-review/src/findings/finding.ts";
import { reportOf } from "../../../packages/pi-review/src/findings/report.ts";
import { SEVERITIES } from "../../../packages/pi-review/src/findings/schemas.ts";
import { listOf } from "../../../packages/pi-review/src/navigator/list.ts";

const PROSE = "When the cart is empty, the total is read before any line has been added to it. ".repeat(4);

function findingAt(index: number): Unnumbered {
  return {
    title: `The handler${index} drops the last item of a page`,
    severity: SEVERITIES[index % SEVERITIES.length] ?? "low",
    blocking: index % 2 === 0,
    file: `packages/app/src/feature${index % 97}/module${index}.ts`,
    line: 1,
    deleted: false,
    excerpt: { firstLine: 1, lines: ["return items.slice(0, -1);"] },
    scenario: PROSE,
    evidence: PROSE,
    expected: PROSE,
    fix: PROSE,
    acceptance: [PROSE],
    verdict: "confirmed",
    outcome: "open",
  };
}

function listOver(count: number): ReturnType<typeof listOf> {
  const findings = numbered(Array.from({ length: count }, (_, index) => findingAt(index)));
  const coverage = { files: [], skipped: [], finders: [] };
  const cost = { tokens: 0, dollars: 0 };
  return listOf(reportOf({ level: "high", root: "/", scope: "", findings, problems: [], coverage, cost }), "/");
}

export const REVIEW_LIST = { listOf: listOver, count: 1000, noun: "review findings", query: "drops handler99" };
