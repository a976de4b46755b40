import type { ExtensionContext, ToolResultEvent } from "@earendil-works/pi-coding-agent";
import { countOf } from "pi-workbench-core/host/text";
import type { Ledger } from "../anchors/ledger.ts";
import { isPartialWrite, writesAround } from "../conversation/message-writes.ts";
import { describeUnchecked, showErrors } from "../diagnostics/report.ts";
import type { News, WriteWatch } from "../diagnostics/write-watch.ts";
import { Listing } from "../output/listing.ts";
import type { FileToolsSettings } from "../settings/schema.ts";

export { WriteWatch } from "../diagnostics/write-watch.ts";

type Content = ToolResultEvent["content"];

interface Watcher {
  watch: WriteWatch;
  ledger: Ledger;
  settings: FileToolsSettings;
}

/** A result's content with the report, and the report's own lines, which the screen shows below a diff. */
interface Report {
  content: Content;
  block: string;
}

const MAX_ERRORS = 20;
const REWRITE_DEADLINE_MS = 600_000;

/** Adds to the result of any call what there is to say of the errors that writes have caused. */
export async function reportOnWrites(
  event: ToolResultEvent,
  ctx: ExtensionContext,
  { watch, ledger, settings }: Watcher,
): Promise<Report | undefined> {
  const { before, after } = writesAround(event.toolCallId, ctx.sessionManager.getBranch());
  // Halfway through a change, errors are to be expected.
  if (after.length > 0) return undefined;
  const isFresh = watch.hasUncheckedWrites;
  if (isFresh) {
    watch.start();
    // A rewrite waits for its check when it is alone, too.
    const hasRewrite = [...before, event.toolName].includes("rewrite");
    await watch.wait(hasRewrite ? REWRITE_DEADLINE_MS : settings.errorCheck.deadlineMs, ctx.signal);
  }
  const news = watch.takeNews();
  if (!news) return undefined;

  const isOnWrite = isFresh && isPartialWrite(event.toolName, event.input) && !event.isError;
  const listing = new Listing(settings.read.maxLineChars);
  const verdict = verdictOf(news, isFresh);
  if (news.errors.length > 0) {
    const origin = isOnWrite ? "" : " from earlier edits";
    listing.note(`[${countOf(news.errors.length, "new error")}${origin}, by ${news.checkers.join(" and ")}]`);
    showErrors(listing, news.errors, MAX_ERRORS, { cwd: ctx.cwd, ledger });
  } else if (verdict && !isOnWrite) {
    listing.note(`[Earlier edits: ${verdict}.]`);
  }
  listing.note(...describeUnchecked(news.unchecked, ctx.cwd));
  const headline = isOnWrite && verdict ? `: ${verdict}` : "";
  const block = listing.toString();
  return headline || block ? { content: extended(event.content, headline, block), block } : undefined;
}

function extended(content: Content, headline: string, block: string): Content {
  const [first, ...rest] = content;
  if (first?.type !== "text" || rest.length > 0) return block ? [...content, { type: "text", text: block }] : content;
  const text = first.text.replace(/\n|$/, (end) => headline + end);
  return [{ ...first, text: block ? `${text}\n${block}` : text }];
}

function verdictOf({ status, errors, commands }: News, isFresh: boolean): string {
  const found = errors.length > 0 ? `${countOf(errors.length, "new error")}, below` : "";
  if (status === "clean") return ["no new errors", ...commands].join(", by ");
  if (status === "failed") return found || (isFresh ? "the errors reported before remain" : "");
  if (status === "partial" || !isFresh) return found;
  return found ? `${found}; more may follow` : "still being checked; a later result will tell";
}
