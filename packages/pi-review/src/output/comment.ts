import { diffTrees, readTreeFile } from "pi-workbench-core/git";
import { countOf, messageOf, type Output } from "pi-workbench-core/host";
import { type ExactFix, exactFixOf } from "../findings/exact-fix.ts";
import { citedText, excerptLine, type Finding, standing } from "../findings/finding.ts";
import { type Fingerprint, fingerprintOf, isSameFinding } from "../findings/fingerprint.ts";
import type { ReviewReport } from "../findings/report.ts";
import { linesOf } from "../scope/code.ts";
import { createReview, GitHubRefusal, type PullRequest, pullRequestBase, readReviews } from "../scope/github.ts";
import { diffLines } from "../scope/hunks.ts";
import { codeBlock, commentText, inert } from "./markdown.ts";
import { fingerprintsIn, markerText } from "./marker.ts";
import { coverageSentence, headline } from "./summary.ts";

type Posting = Pick<Output, "level" | "text">;

interface Comment {
  finding: Finding;
  fingerprint: Fingerprint;
  body: string;
}

/** A comment that the pull request's diff can hold. With `fix` it stands on the lines that the fix replaces. */
interface InlineComment {
  comment: Comment;
  fix?: ExactFix;
}

// GitHub refuses a body of more than 65,536 characters.
const MAX_BODY_CHARACTERS = 60_000;
const UNPROCESSABLE = 422;

/** Posts the findings that the pull request does not have yet, as one review. Where it cannot, it returns them as text. */
export async function postReview(
  report: ReviewReport,
  chosen: Finding[],
  pull: PullRequest,
  signal: AbortSignal,
): Promise<Posting> {
  try {
    return await post(report, chosen, pull, signal);
  } catch (error) {
    return unposted(chosen, messageOf(error));
  }
}

export function unposted(findings: Finding[], reason: string): Posting {
  const comments = findings.map(commentText);
  return { level: "warning", text: [`Nothing was posted to a pull request. ${reason}`, ...comments].join("\n\n") };
}

async function post(report: ReviewReport, chosen: Finding[], pull: PullRequest, signal: AbortSignal): Promise<Posting> {
  const { root } = report;
  const comments = chosen.map((finding) => {
    const fingerprint = fingerprintOf(finding);
    return { finding, fingerprint, body: `${commentText(finding)}\n\n${markerText(fingerprint)}` };
  });
  const earlier = fingerprintsIn(await readReviews(root, pull, signal));
  const known = comments.filter(({ fingerprint }) => earlier.some((other) => isSameFinding(fingerprint, other)));
  const fresh = comments.filter((comment) => !known.includes(comment));
  const ids = known.map(({ finding }) => finding.id).join(", ");
  const heldBack = known.length > 0 ? ` ${known.length} had been posted before (${ids}).` : "";
  if (fresh.length === 0) return { text: `There is nothing new to post to ${pull.url}.${heldBack}` };

  const selection =
    chosen.length < standing(report).length
      ? ` ${chosen.length} of the findings ${chosen.length === 1 ? "was" : "were"} chosen for posting.`
      : "";
  const submit = async (inline: InlineComment[], commit?: string): Promise<string> => {
    const loose = fresh.filter((comment) => !inline.some((placed) => placed.comment === comment));
    const fitting = asManyAsFit(loose);
    const parts = [
      `**${headline(report)}**`,
      inert(coverageSentence(report) + selection),
      ...fitting.map(({ body }) => body),
    ];
    const review = { commit_id: commit, event: "COMMENT", body: parts.join("\n\n"), comments: inline.map(atItsLine) };
    await createReview(root, pull, review, signal);
    const leftOut = loose.length - fitting.length;
    const rest = leftOut > 0 ? ` ${leftOut} did not fit; run it again to post them.` : "";
    const counts = `${countOf(inline.length, "inline comment")}, ${fitting.length} in its body`;
    return `Posted a review to ${pull.url}: ${counts}.${heldBack}${rest}`;
  };
  try {
    return { text: await submit(await placeable(root, pull, fresh, signal), pull.headRefOid) };
  } catch (error) {
    // One line that GitHub cannot place, or a commit that a push has replaced, rejects the whole review.
    if (!(error instanceof GitHubRefusal) || error.status !== UNPROCESSABLE) throw error;
    return { level: "warning", text: `${await submit([])}\nThe first attempt was rejected. ${error.message}` };
  }
}

function atItsLine({ comment: { finding, body, fingerprint }, fix }: InlineComment): object {
  const { file: path, line, deleted } = finding;
  if (!fix) return { path, line, side: deleted ? "LEFT" : "RIGHT", body };
  const lastLine = fix.firstLine + fix.before.length - 1;
  const start = lastLine > fix.firstLine ? { start_line: fix.firstLine, start_side: "RIGHT" } : undefined;
  const suggestion = fix.after.length > 0 ? codeBlock(fix.after.join("\n"), "suggestion") : "```suggestion\n```";
  const parts = [commentText(finding), suggestion, markerText(fingerprint)];
  return { path, ...start, line: lastLine, side: "RIGHT", body: parts.join("\n\n") };
}

function asManyAsFit(comments: Comment[]): Comment[] {
  let size = 0;
  return comments.filter(({ body }) => {
    size += body.length;
    return size <= MAX_BODY_CHARACTERS;
  });
}

/** The comments whose line is in the pull request's diff and reads the same there, which unpushed work may not. */
async function placeable(
  root: string,
  pull: PullRequest,
  comments: Comment[],
  signal: AbortSignal,
): Promise<InlineComment[]> {
  const base = await pullRequestBase(root, pull, signal).catch(() => undefined);
  if (!base) return [];
  const head = { root, tree: pull.headRefOid };
  const diffs = await diffTrees({ root, tree: base }, head, { renames: true, signal });
  const inline: InlineComment[] = [];
  for (const comment of comments) {
    const { file, line, deleted } = comment.finding;
    const diff = diffs.find(({ path }) => path === file);
    if (!diff || deleted !== (diff.status === "deleted")) continue;
    const rows = diffLines(diff.hunks).filter(({ kind }) => kind !== "header" && (kind === "removed") === deleted);
    const shown = new Set(rows.map((row) => (deleted ? row.oldLine : row.line)));
    const lines = linesOf(await readTreeFile(deleted ? { root, tree: base } : head, file));
    const reads = (at: number, text: string): boolean => shown.has(at) && excerptLine(lines[at - 1] ?? "") === text;
    const fix = exactFixOf(comment.finding);
    if (fix?.before.every((text, offset) => reads(fix.firstLine + offset, text))) inline.push({ comment, fix });
    else if (reads(line, citedText(comment.finding))) inline.push({ comment });
  }
  return inline;
}
