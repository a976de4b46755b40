import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { countOf, oneLine } from "pi-workbench-core/host/text";
import { type Finding, standing } from "../findings/finding.ts";
import { costText } from "../findings/report.ts";
import { itemsOf } from "../navigator/list.ts";
import { headline, listHeadline, present } from "../output/summary.ts";
import { findingText, indexText } from "../output/text.ts";
import { atPresentPlaces } from "../scope/present-places.ts";
import { anchored } from "../session/publish.ts";
import type { ReviewSession } from "../session/state.ts";
import type { BranchMemory, Remembered } from "../store/memory.ts";
import { ACTIONS, openMemory, undoOrRedo } from "./actions.ts";
import { browse } from "./browse.ts";
import {
  FINDINGS_HELP,
  type FindingsArguments,
  findingsNamed,
  parseFindingsArguments,
  type Subcommand,
} from "./findings-arguments.ts";
import { type CommandRun, runCommand, say } from "./run.ts";

export function findings(session: ReviewSession, ctx: ExtensionCommandContext, input: string): Promise<void> {
  return runCommand(session, ctx, { name: "/findings", input, help: FINDINGS_HELP }, async (run) => {
    const { subcommand, ids, text } = parseFindingsArguments(input);
    const memory = await openMemory(ctx);
    const record = memory.lastReview();
    for (const warning of memory.warnings) await say(run, { level: "warning", text: warning });
    if (subcommand === "history") return showHistory(run, memory);
    if (subcommand === "undo" || subcommand === "redo")
      return say(run, { text: await undoOrRedo(run, memory, subcommand) });
    if (!record) {
      const absence = "This branch has no review yet. Run /code-review.";
      if (subcommand && subcommand !== "list") throw new Error(absence);
      return say(run, { text: absence });
    }

    await actOnReview(run, { memory, record }, { subcommand, ids, text });
  });
}

type ReviewSubcommand = Exclude<Subcommand, "history" | "undo" | "redo">;

async function actOnReview(
  run: CommandRun,
  opened: Remembered,
  { subcommand, ids, text }: FindingsArguments & { subcommand?: ReviewSubcommand },
): Promise<void> {
  if (!subcommand && run.ctx.mode === "tui") return void (await browse(run, opened));
  if (!subcommand || subcommand === "list") return list(run, opened, text);
  const chosen = findingsNamed(ids, opened.memory.reportOf(opened.record).findings);
  if (subcommand === "show") return show(run, opened, chosen);
  const result = await ACTIONS[subcommand](run, opened, chosen, text);
  if (result) await say(run, { text: result, forModel: subcommand === "keep" ? result : undefined });
}

async function list(run: CommandRun, { memory, record }: Remembered, query: string): Promise<void> {
  const report = memory.reportOf(record);
  const terms = query.toLowerCase().split(/\s+/);
  const items = itemsOf(report, run.ctx.cwd).filter(({ searchText }) =>
    terms.every((term) => searchText.includes(term)),
  );
  const matching = report.findings.filter((finding) => items.some(({ value }) => value === finding));
  const lines = present([
    listHeadline(report),
    ...report.problems,
    query !== "" && `${countOf(matching.length, "match", "matches")} for ${query}:`,
    matching.length > 0 && indexText(report, matching, run.ctx.cwd),
  ]);
  await say(run, { text: lines.join("\n"), data: { report } });
}

async function show(run: CommandRun, { memory, record }: Remembered, chosen: Finding[]): Promise<void> {
  const report = memory.reportOf(record);
  const wanted = await atPresentPlaces(report.root, chosen.length > 0 ? chosen : standing(report));
  const findings = await anchored(run.session, report.root, wanted);
  const texts = findings.map((finding) => findingText(finding, report.root, run.ctx.cwd, { isWhole: true }));
  await say(run, { text: texts.join("\n\n") || headline(report), data: { findings } });
}

async function showHistory(run: CommandRun, memory: BranchMemory): Promise<void> {
  const reports = memory.records().map((record) => memory.reportOf(record));
  const lines = reports.map((report) => {
    const { createdAt, level, scope, source, cost } = report;
    const facts = present([level, source?.commit?.slice(0, 8), scope, costText(cost)]).join(", ");
    return `${createdAt.slice(0, 16).replace("T", " ")}  ${headline(report)}\n  ${oneLine(facts)}`;
  });
  const text =
    reports.length > 0
      ? ["Reviews of this branch, the newest first, in UTC:", ...lines].join("\n")
      : "This branch has no review yet.";
  const history = reports.map(({ createdAt, level, scope, status, cost }) => ({
    createdAt,
    level,
    scope,
    status,
    cost,
  }));
  await say(run, { text, data: { history } });
}
