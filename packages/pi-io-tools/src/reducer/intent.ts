import { basename } from "node:path";
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";

/**
 * Why a part of a call prints.
 * `content`: the agent asked to see it, as with a file or a listing.
 * `selection`: the agent chose what to see of something that may be huge, as with a diff or `| tail -300`.
 * `report`: a program tells how its work went.
 */
export type Intent = "content" | "selection" | "report";

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const VIEWERS = words(`cat tac bat batcat less more nl head tail sed awk gawk cut sort uniq column fold fmt paste join
  comm pr tr rev expand grep egrep fgrep rg ag ack zgrep zcat bzcat xzcat zstdcat jq yq xq xmllint xxd od dd hexdump strings
  base64 iconv pdftotext ls dir eza exa tree find fd fdfind locate du df wc stat file md5sum sha1sum sha256sum nm objdump
  readelf ldd javap zipinfo ps lsof ss netstat printenv man pydoc curl sqlite3 psql mysql duckdb cloc tokei
  journalctl dmesg pstree lsblk mount realpath readlink basename dirname compgen`);
const SELECTORS = words("head tail grep egrep rg jq yq");
const DIFFERS = words("diff colordiff delta difft");
const SILENT = words("cd pushd popd export set unset source . true false exit sleep mkdir test [ read echo printf");
const WRAPPERS = words(
  "sudo doas env time timeout nice nohup command exec xargs parallel stdbuf ssh bash sh zsh eval npx bunx uv poetry",
);
const INTERPRETERS = /^(?:python[\d.]*|node|bun|deno|ruby|perl|php)$/;
const READS_A_FILE =
  /\bopen\(|read_(?:text|bytes|csv|excel|parquet)\(|readFile|readdir|listdir|File\.read|getsource\(|json\.tool|\bpydoc\b/;
const QUERIES =
  words(`ls list show view get describe log logs cat tree status info inspect search freeze config help doc
  metadata api ps images why explain blame annotate history`);
const QUERY_FLAGS = /^--(?:help|list|json|log|log-failed|collect-only|list[A-Z-].*|show[A-Z-].*|print-config)$/;
/** Programs that print a file or a listing when they are given such an option. */
const VIEWING_OPTIONS: [program: RegExp, option: RegExp][] = [
  [/^(?:bsd)?tar$/, /^-?[a-zA-Z]{0,4}(?:t|O)[a-zA-Z]{0,4}$|^--to-stdout$/],
  [/^unzip$/, /^-[lpcv]/],
  [/^(?:g|b|un)?(?:un)?(?:zip2?|xz|zstd)$/, /^-d?cd?$|^--stdout$/],
  [/^(?:perl|ruby)$/, /^-[\dal]*[np]\w*$/],
  [/^node$/, /^(?:-p|--print)$/],
  [/^wget$/, /^-q?O-$|^-$/],
  [/^(?:dpkg|rpm)$/, /^-[lLq]/],
];
const TESTS = /^(?:test|pytest|vitest|jest|mocha|run)$/;
const GIT_WORK = words("clone fetch pull push commit merge rebase am cherry-pick checkout switch gc fsck bisect");
const GIT_OPTIONS_WITH_VALUES = words("-C -c --git-dir --work-tree");
const GIT_DIFF_LISTS = /^--(?:stat|numstat|name-only|name-status|raw|summary)/;

/** The intent of each part of a shell command whose output reaches the result. */
export function intentsOf(command: string): Set<Intent> {
  return new Set(intentsIn(parse(command)));
}

function intentsIn(node: SyntaxNode): Intent[] {
  if ("redirects" in node && node.redirects?.some(divertsOutput)) return [];
  if (node.type !== "Command" && echoesFile(node)) return ["content"];
  if (node.type === "Pipeline") return intentsOfPipeline(node.commands);
  if (node.type === "Command") return intentsOfCommand(node);
  return intentsBelow(node);
}

function intentsBelow(node: SyntaxNode): Intent[] {
  const intents: Intent[] = [];
  forEachChild(node, (child) => void intents.push(...intentsIn(child)));
  return intents;
}

/** As in `while read line; do echo "$line"; done < notes`. */
function echoesFile(node: SyntaxNode): boolean {
  const isFed = "redirects" in node && node.redirects?.some((one) => one.type === "Redirect" && one.operator === "<");
  return isFed === true && intentsBelow(node).length === 0;
}

function divertsOutput(redirect: Redirection): boolean {
  if (redirect.type !== "Redirect" || ![">", ">>", ">|", "&>", "&>>"].includes(redirect.operator)) return false;
  if (/^\/dev\/std(?:out|err)$/.test(redirect.target?.value ?? "")) return false;
  const { descriptor } = redirect;
  return !descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 1);
}

/** A filter prints what it was given, so the stages before it decide. */
function intentsOfPipeline(stages: readonly SyntaxNode[]): Intent[] {
  const last = stages.at(-1);
  if (!last) return [];
  const own = intentsIn(last);
  const program = last.type === "Command" ? basename(last.name?.value ?? "") : "";
  const isFilter = program === "tee" || VIEWERS.has(program);
  if (stages.length === 1 || own.length === 0 || !isFilter) return own;
  const given = intentsOfPipeline(stages.slice(0, -1));
  return SELECTORS.has(program) ? given.map((intent) => (intent === "report" ? "selection" : intent)) : given;
}

function intentsOfCommand(command: Command): Intent[] {
  // As in `$(<notes)`.
  if (!command.name) return echoesFile(command) ? ["content"] : [];
  const program = basename(command.name.value);
  // As in `echo "$(cat notes)"`.
  if (program === "echo" || program === "printf") return intentsBelow(command);
  const args = command.args.map((argument) => (argument.type === "Word" ? argument.value : argument.text));
  const input = command.redirects.flatMap((redirect) => (redirect.type === "HereDoc" ? redirect.body.text : []));
  return intentsOfProgram(program, [...args, ...input]);
}

function intentsOfProgram(program: string, args: readonly string[]): Intent[] {
  if (VIEWERS.has(program) || (program === "env" && args.length === 0)) return ["content"];
  if (SILENT.has(program)) return [];
  if (DIFFERS.has(program)) return ["selection"];
  if (program === "git") return [intentOfGit(args)];
  if (INTERPRETERS.test(program) && args.some((text) => READS_A_FILE.test(text))) return ["content"];
  const operands = args.filter((text) => !text.startsWith("-")).slice(0, 2);
  if (isQuery(program, args) || hasViewingOption(program, args)) return ["content"];
  if (operands.includes("diff")) return ["selection"];
  return WRAPPERS.has(program) || operands.includes("exec") ? intentsOfWrapped(args) : ["report"];
}

/** The subcommand is among the first words, apart from those that may be an option's value. */
function isQuery(program: string, args: readonly string[]): boolean {
  if (args.some((text) => QUERY_FLAGS.test(text)) || args.at(-1) === "-h") return true;
  let places = 2;
  for (const [index, text] of args.entries()) {
    if (text.startsWith("-")) continue;
    // What follows is the name of a test or a script.
    if (TESTS.test(text) || (TESTS.test(program) && args[0] !== "list")) return false;
    if (QUERIES.has(text)) return true;
    if (!args[index - 1]?.startsWith("-") && --places === 0) return false;
  }
  return false;
}

function hasViewingOption(program: string, args: readonly string[]): boolean {
  const options = args.filter((text, index) => index === 0 || text.startsWith("-"));
  return VIEWING_OPTIONS.some(([name, option]) => name.test(program) && options.some((text) => option.test(text)));
}

/** Wrappers have too many options to learn, so the first word that names a known program counts. */
function intentsOfWrapped(args: readonly string[]): Intent[] {
  for (const [index, text] of args.entries()) {
    const intents = /\s/.test(text) ? intentsIn(parse(text)) : intentsOfWord(text, args.slice(index + 1));
    if (intents.some((intent) => intent !== "report")) return intents;
  }
  return ["report"];
}

function intentsOfWord(text: string, rest: readonly string[]): Intent[] {
  const program = basename(text);
  return WRAPPERS.has(program) || rest.includes("exec") ? [] : intentsOfProgram(program, rest);
}

function intentOfGit(args: readonly string[]): Intent {
  const isSubcommand = (text: string, index: number): boolean =>
    !text.startsWith("-") && !GIT_OPTIONS_WITH_VALUES.has(args[index - 1] ?? "");
  const subcommand = args.find(isSubcommand) ?? "";
  if (GIT_WORK.has(subcommand)) return "report";
  const showsFile = subcommand === "show" && args.some((text) => /^[^-]*:/.test(text));
  const isPatch = ["diff", "show"].includes(subcommand) && !args.some((text) => GIT_DIFF_LISTS.test(text));
  return isPatch && !showsFile ? "selection" : "content";
}
