import { diffTrees, readTreeFile } from "pi-workbench-core/git";
import { countOf, messageOf, type Output } from "pi-workbench-core/host";
import { citedText, excerptLine, type Finding, standing } from "../findings/finding.ts";
import { type Fingerprint, fingerprintOf, isSameFinding } from "../findings/fingerprint.ts";
import type { ReviewReport } from "../findings/report.ts";
import { linesOf } from "../scope/code.ts";
import { createReview, GitHubRefusal, type PullRequest, pullRequestBase, readReviews } from "../scope/github.ts";
import { diffLines } from "../scope/hunks.ts";
import { commentText, inert } from "./markdown.ts";
import { fingerprintsIn, markerText } from "./marker.ts";
import { coverageSentence, headline } from "./summary.ts";

type Posting = Pick<Output, "level" | "text">;

interface Comment {
  finding: Finding;
  fingerprint: Fingerprint;
  body: string;
}

// GitHub refuses a body of more than 65,536 characters.
const MAX_BODY_CHARACTERS = 60_000;
const UNPROCESSABLE = 422;

/** Posts the findings that the pull request does not have yet, as one review. Where it cannot, it returns them as text. */
export async function postReview(report: ReviewReport, pull: PullRequest, signal: AbortSignal): Promise<Posting> {
  try {
    return await post(report, pull, signal);
  } catch (error) {
    return unposted(report, messageOf(error));
  }
}

export function unposted(report: ReviewReport, reason: string): Posting {
  const comments = standing(report).map(commentText);
  return { level: "warning", text: [`Nothing was posted to a pull request. ${reason}`, ...comments].join("\n\n") };
}

async function post(report: ReviewReport, pull: PullRequest, signal: AbortSignal): Promise<Posting> {
  const { root } = report;
  const comments = standing(report).map((finding) => {
    const fingerprint = fingerprintOf(finding);
    return { finding, fingerprint, body: `${commentText(finding)}\n\n${markerText(fingerprint)}` };
  });
  const earlier = fingerprintsIn(await readReviews(root, pull, signal));
  const known = comments.filter(({ fingerprint }) => earlier.some((other) => isSameFinding(fingerprint, other)));
  const fresh = comments.filter((comment) => !known.includes(comment));
  const ids = known.map(({ finding }) => finding.id).join(", ");
  const heldBack = known.length > 0 ? ` ${known.length} had been posted before (${ids}).` : "";
  if (fresh.length === 0) return { text: `There is nothing new to post to ${pull.url}.${heldBack}` };

  const submit = async (inline: Comment[], commit?: string): Promise<string> => {
    const loose = fresh.filter((comment) => !inline.includes(comment));
    const fitting = asManyAsFit(loose);
    const parts = [`**${headline(report)}**`, inert(coverageSentence(report)), ...fitting.map(({ body }) => body)];
    const review = { commit_id: commit, event: "COMMENT", body: parts.join("\n\n"), comments: inline.map(atItsLine) };
    await createReview(root, pull, review, signal);
    const leftOut = loose.length - fitting.length;
    const rest = leftOut > 0 ? ` ${leftOut} did not fit; run it again to post them.` : "";
    const counts = `${countOf(inline.length, "inline comment")}, ${fitting.length} in its body`;
    return `Posted a review to ${pull.url}: ${counts}.${heldBack}${rest}`;
  };
  try {
    return { text: await submit([...(await placeableLines(root, pull, fresh, signal))], pull.headRefOid) };
  } catch (error) {
    // One line that GitHub cannot place, or a commit that a push has replaced, rejects the whole review.
    if (!(error instanceof GitHubRefusal) || error.status !== UNPROCESSABLE) throw error;
    return { level: "warning", text: `${await submit([])}\nThe first attempt was rejected. ${error.message}` };
  }
}

function atItsLine({ finding, body }: Comment): object {
  return { path: finding.file, line: finding.line, side: finding.deleted ? "LEFT" : "RIGHT", body };
}

function asManyAsFit(comments: Comment[]): Comment[] {
  let size = 0;
  return comments.filter(({ body }) => {
    size += body.length;
    return size <= MAX_BODY_CHARACTERS;
  });
}

/** The comments whose line is in the pull request's diff and reads the same there, which unpushed work may not. */
async function placeableLines(
  root: string,
  pull: PullRequest,
  comments: Comment[],
  signal: AbortSignal,
): Promise<Set<Comment>> {
  const placeable = new Set<Comment>();
  const base = await pullRequestBase(root, pull, signal).catch(() => undefined);
  if (!base) return placeable;
  const head = { root, tree: pull.headRefOid };
  const diffs = await diffTrees({ root, tree: base }, head, { renames: true, signal });
  for (const comment of comments) {
    const { file, line, deleted } = comment.finding;
    const diff = diffs.find(({ path }) => path === file);
    if (!diff || deleted !== (diff.status === "deleted")) continue;
    const shown = diffLines(diff.hunks).some((row) =>
      deleted
        ? row.kind === "removed" && row.oldLine === line
        : ["added", "context"].includes(row.kind) && row.line === line,
    );
    const text = shown ? linesOf(await readTreeFile(deleted ? { root, tree: base } : head, file))[line - 1] : undefined;
    if (text !== undefined && excerptLine(text) === citedText(comment.finding)) placeable.add(comment);
  }
  return placeable;
}
