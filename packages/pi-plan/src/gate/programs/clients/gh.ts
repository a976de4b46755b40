import { ALLOW, block, confirm, type Ruling } from "../../ruling.ts";
import type { Argument } from "../../shell/argument.ts";
import type { ProgramRule, RuleTable } from "../../shell/call.ts";
import type { ParsedArguments } from "../../shell/options.ts";
import { reads, readsUnless, subcommands, verbs, withOptions, writes } from "../../shell/rules.ts";

/** The one side effect of a command that shows something is to open a browser. */
const shows = readsUnless(/^(?:--web|-[a-zA-Z]*w[a-zA-Z]*$)/);

const HARMLESS_HEADER = /^(?:accept|x-github-api-version):/i;
const FIELD_OPTIONS = ["-f", "-F", "--field", "--raw-field"];

function topic(table: RuleTable): ProgramRule {
  return verbs({ reads: "-R= --repo=" }, table);
}

function judgeRequest(parsed: ParsedArguments): Ruling {
  const [endpoint] = parsed.operands;
  const fields = parsed.valuesOf(...FIELD_OPTIONS);
  const method = parsed.valuesOf("-X", "--method").at(-1);
  if (endpoint?.sketch.includes("://")) return confirm("gh api is given another host");
  if (parsed.valuesOf("-H", "--header").some(({ value }) => !HARMLESS_HEADER.test(value ?? ""))) {
    return confirm("a header can change what the request does");
  }
  if (method && method.value === undefined) return confirm("the request's method is not known in advance");
  // Fields turn the default into POST.
  const name = method?.sketch.toUpperCase() ?? (fields.length > 0 ? "POST" : "GET");
  if (endpoint?.value === "graphql" && name === "POST") return judgeQuery(fields);
  return name === "GET" || name === "HEAD" ? ALLOW : block(`gh api sends a ${name} request, which makes changes`);
}

function judgeQuery(fields: readonly Argument[]): Ruling {
  if (fields.some(({ sketch }) => /^query=[\s\S]*\bmutation\b/.test(sketch))) return block("a mutation makes changes");
  const isKnown = fields.every(({ value }) => value !== undefined && !value.startsWith("query=@"));
  return isKnown ? ALLOW : confirm("the query is not known in advance");
}

const api = withOptions(
  {
    reads: `-i -XHfFqtp= --include --paginate --slurp --silent --verbose --method= --header= --field= --raw-field=
      --jq= --template= --preview=`,
    asks: "--input= --hostname=",
  },
  judgeRequest,
);

export const gh: ProgramRule = topic({
  api,
  "status version help": reads,
  pr: topic({
    "view list ls diff checks status": shows,
    "create new checkout co close comment edit lock unlock merge ready reopen revert review update-branch": writes,
  }),
  issue: topic({
    "view list ls status": shows,
    "create new close comment delete edit lock unlock pin unpin reopen transfer": writes,
  }),
  // Here `-w` names a workflow.
  run: topic({ "list ls watch": reads, view: shows, "cancel delete download rerun": writes }),
  workflow: topic({ "list ls view": shows, "disable enable run": writes }),
  release: topic({ "list ls view": shows, "create new delete delete-asset download edit upload": writes }),
  repo: topic({ "list ls view": shows, "archive unarchive clone create new delete edit fork rename sync": writes }),
  search: topic({ "code commits issues prs repos": shows }),
  "gist label cache secret variable ruleset project org ssh-key gpg-key": topic({
    "list ls view get item-list field-list": shows,
    "add clone create new delete edit remove rename set": writes,
  }),
  auth: subcommands({
    status: withOptions({ reads: "-a -h= --active --hostname=" }),
    "login logout refresh setup-git switch": writes,
  }),
  "config alias extension": subcommands({ "get list ls": reads, "set delete import install remove upgrade": writes }),
});
