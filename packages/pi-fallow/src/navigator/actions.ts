import { parseArguments, toWords } from "../commands/arguments.ts";
import type { FallowCall } from "../commands/request.ts";
import { SOURCE_FILE } from "../commands/sources.ts";
import { isPast } from "../history/compare.ts";
import { ISSUE_TYPES } from "../reports/issue-types.ts";
import { text } from "../reports/json.ts";
import type { Entry, RunRecord } from "../reports/model.ts";
import type { CommandName } from "../tool.ts";

interface Action {
  label: string;
  call: FallowCall;
}

const DEFINES_USE = new Set(["--config", "--production", "--no-production", "--include-entry-exports"]);
const DEFINES_COPY = /^--(?:mode|near|min-(?:tokens|lines|occurrences)|skip-local|cross-language|(?:no-)?ignore-.*)$/;
const IDENTIFIER = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;

/** What can be passed to Fallow about an entry. Each is absent unless the entry's own evidence gives it. */
type Targets = Partial<
  Record<"file" | "symbol" | "member" | "typed" | "dependency" | "clone" | "rule", string | false>
>;

const OFFERS: [label: string, target: keyof Targets, command: CommandName, ...flags: string[]][] = [
  ["Trace the export", "symbol", "trace-export"],
  ["Trace the member", "member", "trace-export"],
  ["Trace the dependency", "dependency", "trace-dependency"],
  ["Trace the clone", "clone", "trace-clone"],
  ["Trace the file", "file", "trace-file"],
  ["Inspect the symbol", "symbol", "inspect", "--symbol"],
  ["Inspect the file", "file", "inspect", "--file"],
  ["Type-aware impact", "typed", "dead-code", "--type-aware", "--symbol-impact"],
  ["Architecture rules", "file", "architecture"],
  ["Explain the rule", "rule", "explain"],
];

/** The follow-ups that an entry's own evidence supports, traces first. None of them writes. */
export function actionsFor(entry: Entry | undefined): Action[] {
  if (!entry || isPast(entry)) return [];
  const targets = targetsOf(entry);
  const actions = OFFERS.flatMap(([label, key, command, ...flags]): Action[] => {
    const target = targets[key];
    return target ? [{ label, call: { command, args: [...flags, target] } }] : [];
  });
  const preview: Action = { label: "Preview fixes, project-wide", call: { command: "fix-preview", args: [] } };
  return entry.autoFixable ? [...actions, preview] : actions;
}

function targetsOf({ type, raw, places: [place] }: Entry): Targets {
  // In a kind that we do not know, a familiar field name may mean something else.
  const field = (name: string): string => (ISSUE_TYPES.has(type) ? text(raw[name]) : "");
  const anywhere = {
    rule: ISSUE_TYPES.has(type) && type,
    dependency: isPlain(field("package_name")) && field("package_name"),
  };
  if (!place || !SOURCE_FILE.test(place.path) || !isPlain(place.path)) return anywhere;
  const file = place.path;
  const named = (name: string): string | false => IDENTIFIER.test(field(name)) && `${file}:${field(name)}`;
  const symbol = named("export_name");
  const member = named("member_name");
  const method = member && raw.kind === "class_method" && `${file}:${field("parent_name")}.${field("member_name")}`;
  const clone = type === "code-duplication" && !!place.line && `${file}:${place.line}`;
  return { ...anywhere, file, symbol, member, typed: symbol || method, clone };
}

/** Keeps the options that decide what counts as used or as a copy. Without them a trace could contradict its own finding. */
export function followUpTo({ command, args, root }: RunRecord, call: FallowCall, cwd: string): FallowCall {
  const kept = parseArguments(command, args).options.flatMap((option) => {
    if (DEFINES_USE.has(option.name)) return [option];
    // Some fixes are offered only on the evidence of types.
    if (call.command === "fix-preview" && option.name.includes("type-aware")) return [option];
    const name = option.name.replace(/^--dupes-/, "--");
    return call.command === "trace-clone" && DEFINES_COPY.test(name) ? [{ ...option, name }] : [];
  });
  if (root !== cwd) kept.push({ name: "--root", value: root });
  return { ...call, args: [...call.args, ...toWords(kept)] };
}

function isPlain(word: string): boolean {
  return /^[^-\p{Cc}]\P{Cc}*$/u.test(word);
}
