import { diffTrees, readTreeFile } from "pi-workbench-core/git";
import { countOf, messageOf, type Output } from "pi-workbench-core/host";
import { findPullRequest, gh, type PullRequest, pullRequestBase } from "../github.ts";
import { type Finding, type Report, standing } from "../report/report.ts";
import { citedText, excerptLine, linesOf } from "../scope/code.ts";
import { diffLines } from "../scope/hunks.ts";
import { commentText, inert } from "./markdown.ts";
import { type Marker, markerOf, markersIn, markerText, repeats } from "./marker.ts";
import { coverageSentence, headline } from "./summary.ts";

type Posting = Pick<Output, "level" | "text">;

interface Comment {
  finding: Finding;
  marker: Marker;
  body: string;
}

// GitHub refuses a body of more than 65,536 characters.
const MAX_BODY_CHARACTERS = 60_000;

/** Posts the findings that the pull request does not have yet, as one review. Where it cannot, it returns them as text. */
export async function postReview(
  report: Report,
  { pull, signal }: { pull?: PullRequest; signal: AbortSignal },
): Promise<Posting> {
  const comments = standing(report).map((finding) => {
    const marker = markerOf(finding);
    return { finding, marker, body: `${commentText(finding)}\n\n${markerText(marker)}` };
  });
  try {
    return await post(report, pull ?? (await findPullRequest(report.root, undefined, signal)), comments, signal);
  } catch (error) {
    const unposted = comments.map(({ finding }) => commentText(finding));
    return {
      level: "warning",
      text: [`Nothing was posted to a pull request. ${messageOf(error)}`, ...unposted].join("\n\n"),
    };
  }
}

async function post(report: Report, pull: PullRequest, comments: Comment[], signal: AbortSignal): Promise<Posting> {
  const { root } = report;
  const api = (resource: string, flags: string[], input?: string): Promise<string> =>
    gh(root, ["api", `repos/${pull.repository}/pulls/${pull.number}/${resource}`, "--hostname", pull.host, ...flags], {
      input,
      signal,
    });
  const earlier = markersIn((await api("comments", ["--paginate"])) + (await api("reviews", ["--paginate"])));
  const known = comments.filter(({ marker }) => earlier.some((other) => repeats(marker, other)));
  const fresh = comments.filter((comment) => !known.includes(comment));
  const ids = known.map(({ finding }) => finding.id).join(", ");
  const heldBack = known.length > 0 ? ` ${known.length} had been posted before (${ids}).` : "";
  if (fresh.length === 0) return { text: `There is nothing new to post to ${pull.url}.${heldBack}` };

  const placeable = await placeableLines(root, pull, fresh, signal);
  const inline = fresh.filter((comment) => placeable.has(comment));
  const loose = fresh.filter((comment) => !placeable.has(comment));
  const fitting = asManyAsFit(loose);
  const parts = [`**${headline(report)}**`, inert(coverageSentence(report)), ...fitting.map(({ body }) => body)];
  const leftOut =
    loose.length > fitting.length ? ` ${loose.length - fitting.length} did not fit; run it again to post them.` : "";
  const review = {
    commit_id: pull.headRefOid,
    event: "COMMENT",
    body: parts.join("\n\n"),
    comments: inline.map(({ finding, body }) => ({
      path: finding.file,
      line: finding.line,
      side: finding.deleted ? "LEFT" : "RIGHT",
      body,
    })),
  };
  await api("reviews", ["--method", "POST", "--input", "-"], JSON.stringify(review));
  return {
    text: `Posted a review to ${pull.url}: ${countOf(inline.length, "inline comment")}, ${fitting.length} in its body.${heldBack}${leftOut}`,
  };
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
