import { readFileSync, realpathSync, statSync } from "node:fs";
import { displayPath } from "pi-workbench-core/host";
import { messageOf } from "pi-workbench-core/host/text";
import { listFiles } from "../../files/file-set.ts";
import { type FileName, findPath, MAX_EDIT_BYTES, reasonOf } from "../../files/locate.ts";
import { DEPENDENCY_FOLDERS } from "../../languages/index.ts";
import type { Language } from "../../languages/language.ts";
import type { WorkContext } from "../../lsp/workspace.ts";
import { shapeScope } from "../../search/shape-scope.ts";
import { describeUnanalysed } from "../../search/unanalysed.ts";
import { MAX_PARSE_BYTES } from "../../syntax/limits.ts";
import { compileShape, requiredWords } from "../../syntax/pattern.ts";
import type { TextDocument } from "../../text/document.ts";
import { isBinary, textProblem } from "../../text/encoding.ts";
import { matchEvery } from "../../text/match-text.ts";
import { Snapshot } from "../../text/snapshot.ts";
import { type Modification, modificationOf } from "../modification.ts";
import { type Recipe, type Rewritten, rewriteBySyntax } from "./by-syntax.ts";
import { readTemplates, textOf } from "./template.ts";

interface RewriteRequest {
  pattern: string;
  replacement: string;
  path?: string | undefined;
  language?: string | undefined;
  literal?: boolean | undefined;
}

export interface RewritePlan {
  edits: Modification[];
  count: number;
  searched: number;
  /** By reason, the places that match and are left as they are. */
  left: Map<string, string[]>;
  /** Each with its reason, the files that may hold a match and were not searched. */
  skipped: string[];
}

/** One file to rewrite, which is passed over unless it holds all of `words`. */
interface Job {
  file: FileName;
  words: readonly string[];
  maxBytes: number;
  run(document: TextDocument): Promise<Rewritten>;
}

type Context = WorkContext & { cwd: string };

const MAX_CHANGED_BYTES = 200 * 1024 * 1024;

export async function planRewrite(request: RewriteRequest, context: Context): Promise<RewritePlan> {
  const plan: RewritePlan = { edits: [], count: 0, searched: 0, left: new Map(), skipped: [] };
  const jobs = await (request.literal ? literalJobs : syntaxJobs)(request, plan.skipped, context);
  const seen = new Set<string>();
  let changedBytes = 0;
  for (const job of jobs) {
    context.signal?.throwIfAborted();
    const edit = await runJob(job, plan, seen).catch((error) => {
      plan.skipped.push(`${job.file.shown} ${error.code ? `cannot be read: ${reasonOf(error)}` : messageOf(error)}`);
    });
    if (!edit) continue;
    plan.edits.push(edit);
    changedBytes += edit.before.bytes.length;
    if (changedBytes > MAX_CHANGED_BYTES) throw new Error("It would change over 200 MB of files. Narrow it with path.");
  }
  return plan;
}

async function runJob(job: Job, plan: RewritePlan, seen: Set<string>): Promise<Modification | undefined> {
  const stats = statSync(job.file.real, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  const file = { real: realpathSync.native(job.file.real), shown: job.file.shown };
  // A link would have its target rewritten twice, or one outside the path rewritten at all.
  if (file.real !== job.file.real || seen.has(`${stats.dev}:${stats.ino}`)) return undefined;
  if (stats.nlink > 1) seen.add(`${stats.dev}:${stats.ino}`);
  if (stats.size > MAX_EDIT_BYTES) throw new Error("is over 50 MB");
  const before = new Snapshot(readFileSync(file.real));
  plan.searched++;
  if (!job.words.every((word) => before.bytes.includes(word))) return undefined;
  const problem = textProblem(before.bytes);
  if (problem) throw new Error(isBinary(before.bytes) ? "is binary" : problem);
  if (stats.size > job.maxBytes) throw new Error("is too large to parse; literal: true needs no parser");

  const { splices, count, skips } = await job.run(before.document);
  for (const { offset, reason } of skips)
    plan.left.set(reason, [...(plan.left.get(reason) ?? []), `${file.shown}:${before.document.lineAt(offset)}`]);
  const edit = modificationOf(file, before, splices);
  if (edit.after.bytes.equals(before.bytes)) return undefined;
  plan.count += count;
  return edit;
}

async function literalJobs(request: RewriteRequest, skipped: string[], context: Context): Promise<Job[]> {
  const { pattern, replacement } = request;
  const run = async (document: TextDocument): Promise<Rewritten> => {
    const splices = matchEvery(document, pattern, replacement);
    return { splices, count: splices.length, skips: [] };
  };
  const job = { words: pattern.split(/\r?\n/), maxBytes: MAX_EDIT_BYTES, run };
  if (request.language) {
    const { candidates, refusal } = await shapeScope(request, "", 0, context);
    if (refusal) throw new Error(refusal);
    return candidates.map((file) => ({ ...job, file }));
  }
  const target = findPath(context.cwd, request.path || ".");
  if (target.stats.isFile()) return [{ ...job, file: target }];
  const base = realpathSync.native(context.cwd);
  const { files, unlisted } = await listFiles(target.real, {}, DEPENDENCY_FOLDERS, context.signal);
  skipped.push(...unlisted.map(({ path, reason }) => `${displayPath(base, path)} ${reason}`));
  return files.map((real) => ({ ...job, file: { real, shown: displayPath(base, real) } }));
}

async function syntaxJobs(request: RewriteRequest, skipped: string[], context: Context): Promise<Job[]> {
  const written = request.pattern.trim();
  const templates = readTemplates(written, request.replacement.trim());
  const scope = await shapeScope(request, written, 0, context);
  if (scope.refusal) throw new Error(`${scope.refusal} For plain text in any file, pass literal: true.`);
  skipped.push(...scope.skipped);
  if (scope.unanalysed)
    skipped.push(`files with no parser that hold its words: ${describeUnanalysed(scope.unanalysed)}`);

  const recipes = new Map<Language, Recipe>();
  const faults: string[] = [];
  for (const language of new Set(scope.candidates.map((file) => file.language))) {
    const syntax = await language.syntax();
    try {
      const { rule, fault } = compileShape(syntax, textOf(templates.pattern));
      if (fault) throw new Error(fault);
      recipes.set(language, { ...templates, syntax, rule });
    } catch (error) {
      faults.push(`${language.id} (${messageOf(error)})`);
    }
  }
  if (recipes.size === 0)
    throw new Error(
      `The pattern does not parse as ${faults.join(" or ")}. It must be one piece of valid code; for plain text, pass literal: true.`,
    );
  skipped.push(...faults.map((fault) => `files in which the pattern does not parse: ${fault}`));
  const words = requiredWords(written);
  return scope.candidates.flatMap((file) => {
    const recipe = recipes.get(file.language);
    return recipe
      ? { file, words, maxBytes: MAX_PARSE_BYTES, run: (document: TextDocument) => rewriteBySyntax(document, recipe) }
      : [];
  });
}
