import { parseArguments, toWords } from "../commands/arguments.ts";
import type { FallowCall } from "../commands/request.ts";
import { isPast } from "../history/compare.ts";
import { ISSUE_TYPES } from "../reports/issue-types.ts";
import { text } from "../reports/json.ts";
import type { Entry, RunRecord } from "../reports/model.ts";
import type { CommandName } from "../tool.ts";

interface Action {
  label: string;
  call: FallowCall;
}

const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|vue|svelte|astro|mdx)$/;
const DEFINES_USE = new Set(["--config", "--production", "--no-production", "--include-entry-exports"]);
const DEFINES_COPY = /^--(?:mode|near|min-(?:tokens|lines|occurrences)|skip-local|cross-language|(?:no-)?ignore-.*)$/;
const IDENTIFIER = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;

/** The follow-ups that an entry's own evidence supports, traces first. None of them writes. */
export function actionsFor(entry: Entry | undefined): Action[] {
  if (!entry || isPast(entry)) return [];
  const { type, raw, places, autoFixable } = entry;
  const [place] = places;
  const file = place && SOURCE_FILE.test(place.path) && isPlain(place.path) ? place.path : undefined;
  // In a kind that we do not know, a familiar field name may mean something else.
  const field = (name: string): string => (ISSUE_TYPES.has(type) ? text(raw[name]) : "");
  const symbol = file && IDENTIFIER.test(field("export_name")) && `${file}:${field("export_name")}`;
  const member = file && IDENTIFIER.test(field("member_name")) && field("member_name");
  const dependency = isPlain(field("package_name")) && field("package_name");
  const method = member && raw.kind === "class_method" && `${file}:${field("parent_name")}.${member}`;
  const offer = (label: string, command: CommandName, ...args: (string | false | undefined)[]): Action[] =>
    args.every((word): word is string => Boolean(word)) ? [{ label, call: { command, args } }] : [];
  const clone = type === "code-duplication" && file && !!place?.line && `${file}:${place.line}`;
  const actions = [
    ...offer("Trace the export", "trace-export", symbol),
    ...offer("Trace the member", "trace-export", member && `${file}:${member}`),
    ...offer("Trace the dependency", "trace-dependency", dependency),
    ...offer("Trace the clone", "trace-clone", clone),
    ...offer("Trace the file", "trace-file", file),
    ...offer("Inspect the symbol", "inspect", "--symbol", symbol),
    ...offer("Inspect the file", "inspect", "--file", file),
    ...offer("Type-aware impact", "dead-code", "--type-aware", "--symbol-impact", symbol || method),
    ...offer("Architecture rules", "architecture", file),
    ...offer("Explain the rule", "explain", ISSUE_TYPES.has(type) && type),
  ];
  if (autoFixable) actions.push(...offer("Preview fixes, project-wide", "fix-preview"));
  return actions;
}

/** Keeps the options that decide what counts as used or as a copy. Without them a trace could contradict its own finding. */
export function followUpTo({ command, args, root }: RunRecord, call: FallowCall, cwd: string): FallowCall {
  const kept = parseArguments(command, args).options.flatMap((option) => {
    if (DEFINES_USE.has(option.name)) return [option];
    const name = option.name.replace(/^--dupes-/, "--");
    return call.command === "trace-clone" && DEFINES_COPY.test(name) ? [{ ...option, name }] : [];
  });
  if (root !== cwd) kept.push({ name: "--root", value: root });
  return { ...call, args: [...call.args, ...toWords(kept)] };
}

function isPlain(word: string): boolean {
  return /^[^-\p{Cc}]\P{Cc}*$/u.test(word);
}
