import { countOf, messageOf, setExitStatus } from "pi-workbench-core/host";
import { type Comparison, compareRuns, describeCounts, type Side } from "../history/compare.ts";
import type { HistoryEntry } from "../history/history.ts";
import { describeForPrograms } from "../render/data.ts";
import { listEntries } from "../render/listing.ts";
import { Locator } from "../render/locator.ts";
import { PAGE_SIZE } from "../render/paging.ts";
import { warningsOf } from "../render/warnings.ts";
import { joinParts } from "../reports/json.ts";
import type { Report } from "../reports/model.ts";
import { rank, takingTurns } from "../reports/rank.ts";
import { loadReport } from "../reports/store.ts";
import { FAILED_RUN } from "../runner/invoke.ts";
import type { Invocation } from "../session.ts";
import { browse } from "./browse.ts";
import { presentReport, say } from "./present.ts";

export async function runHistory(invocation: Invocation, [step = "list", ...ids]: readonly string[]): Promise<void> {
  const { history } = invocation.session;
  const { cwd } = invocation.ctx;
  const [first = "", second = ""] = ids;
  if (step === "list" && ids.length === 0) return list(invocation, history.list(cwd));
  if (step === "open" && ids.length === 1) return open(invocation, history.get(cwd, first));
  if (step === "compare" && ids.length === 2)
    return compare(invocation, history.get(cwd, first), history.get(cwd, second));
  if (step !== "clear" || ids.length > 0)
    throw new Error("Usage: /fallow history [list | open RUN | compare EARLIER LATER | clear]");
  const cleared = history.clear(cwd);
  return say(invocation, {
    text: `Forgot ${countOf(cleared, "run")}. No report was deleted.`,
    data: { version: 1, kind: "history-clear", cleared },
  });
}

function list(invocation: Invocation, runs: HistoryEntry[]): Promise<void> {
  const rows = runs.map(({ id, completedAt, label, verdict, exitCode, gitHead }) => {
    const time = new Date(completedAt).toTimeString().slice(0, 8);
    return `  ${joinParts([id.padEnd(3), time, gitHead?.slice(0, 7), `${label}: ${verdict}`, exitCode !== 0 && `(exit ${exitCode})`], " ")}`;
  });
  const text = [`${countOf(runs.length, "run")} of /fallow in this project and session`, ...rows].join("\n");
  return say(invocation, { text, data: { version: 1, kind: "history", runs } });
}

async function reopen({ reportPath, reportDigest, project }: HistoryEntry): Promise<Report> {
  return (await loadReport({ path: reportPath, digest: reportDigest }, project)).report;
}

async function open(invocation: Invocation, entry: HistoryEntry): Promise<void> {
  const { mode } = invocation.ctx;
  const report = await reopen(entry);
  if (mode !== "tui")
    return presentReport(invocation, report, { extent: mode === "rpc" ? "page" : "all", runId: entry.id });
  await browse(invocation, report, { reload: () => reopen(entry), title: `Fallow ${entry.id}: ${entry.label}` });
}

async function compare(invocation: Invocation, prior: HistoryEntry, current: HistoryEntry): Promise<void> {
  const side = (entry: HistoryEntry): Promise<Side> =>
    reopen(entry).then(
      (report) => ({ entry, report }),
      (error) => ({ entry, failure: messageOf(error) }),
    );
  const load = async (): Promise<{ comparison: Comparison; report?: Report }> => {
    const after = await side(current);
    const comparison = compareRuns(await side(prior), after);
    return { comparison, report: after.report && asReport(after.report, comparison) };
  };
  const { comparison, report } = await load();
  const title = `Fallow ${prior.id} → ${current.id}: ${current.label}`;
  await presentComparison(invocation, comparison, report, { title, prior, current });
  if (comparison.obstacles.length > 0) return setExitStatus(invocation.ctx, FAILED_RUN);
  if (invocation.ctx.mode !== "tui" || !report) return;
  const reload = async (): Promise<Report> => {
    const again = await load();
    if (!again.report || again.comparison.obstacles.length > 0) throw new Error(again.comparison.obstacles.join(" "));
    return again.report;
  };
  await browse(invocation, report, { reload, title });
}

function asReport(current: Report, comparison: Comparison): Report {
  return {
    ...current,
    headline: describeCounts(comparison),
    headlineDetail: undefined,
    answer: [],
    findings: comparison.current,
    records: comparison.context,
    showRecords: true,
  };
}

async function presentComparison(
  invocation: Invocation,
  comparison: Comparison,
  report: Report | undefined,
  { title, prior, current }: { title: string; prior: HistoryEntry; current: HistoryEntry },
): Promise<void> {
  const { ctx, session } = invocation;
  const { counts, obstacles } = comparison;
  const all = rank([...comparison.current, ...comparison.context]);
  // What changed matters most, so it is never the part that a bounded listing leaves out.
  const changed = all.filter(({ status }) => status !== "unchanged");
  const unchanged = all.filter(({ status }) => status === "unchanged");
  const wanted = obstacles.length > 0 || ctx.mode === "tui" ? [] : [...takingTurns(changed), ...unchanged];
  const chosen = new Set(ctx.mode === "rpc" ? wanted.slice(0, PAGE_SIZE) : wanted);
  const shown = all.filter((entry) => chosen.has(entry));
  const locator = new Locator(report?.run ?? { root: ctx.cwd, startedAt: 0 }, ctx.cwd);
  await locator.load(shown.flatMap((entry) => entry.places));
  await locator.announce(session.pi.events);
  const lines = [describeCounts(comparison), title, ...obstacles.map((obstacle) => `Cannot compare. ${obstacle}`)];
  if (report && obstacles.length === 0)
    lines.push(...warningsOf(report).map((message) => `Warning, for both runs: ${message}`));
  lines.push(...listEntries(shown, all, locator, ctx.mode === "rpc" ? "bounded" : "full"));
  if (shown.length < wanted.length) lines.push(`… and ${wanted.length - shown.length} more in the entry's data`);
  await say(invocation, {
    text: lines.join("\n"),
    level: obstacles.length > 0 ? "warning" : "info",
    data: {
      version: 1,
      kind: "history-comparison",
      prior,
      current,
      counts,
      obstacles,
      entries: all.map((entry) => describeForPrograms(entry, locator)),
    },
  });
}
