import { type Assignment, type Command, forEachChild, parse, type SyntaxNode } from "unbash";
import { ALLOW, confirm, type Ruling, strictest } from "../ruling.ts";
import { type Argument, literal, words } from "./argument.ts";
import { judgeOperand, judgeParameter, judgeTest, notANumber } from "./arithmetic.ts";
import { isNumeric, type KnownOutput, outputOfScript, outputOfStage } from "./content.ts";
import { judgeInvocation } from "./invocation.ts";
import { judgeRedirect } from "./redirects.ts";
import { judgeSetting, type VariableChange, Variables } from "./variables.ts";
import { argumentOf, contentOf, contentOfItems } from "./words.ts";

const MAX_LENGTH = 1_000_000;
const MAX_WRAPPERS = 24;
// Coarse, since a false match costs only a question.
const MAY_CHANGE_FOLDER = /\b(?:cd|pushd|env|execdir)\b/;

/** Nodes that do nothing themselves, so that their children decide. */
const STRUCTURE = new Set(
  words(`Statement CompoundList AndOr Time Negation Subshell BraceGroup If Elif While Case CaseItem Redirected
    ArithmeticFor ArithmeticCommand ArithmeticExpansion ArithmeticTernary ArithmeticGroup ArithmeticUnary
    TestCommand TestLogical TestNot TestGroup HereDoc HereDocDelimiter HereDocBody HereString FileDescriptor
    Literal SingleQuoted DoubleQuoted AnsiCQuoted LocaleString Glob ExtendedGlob BraceExpansion SimpleExpansion
    Assignment ArrayValue Default Remove Replace Slice CaseModification Transform Names`),
);

interface ShellScope {
  /** The text that positions refer to. */
  source: string;
  variables: Variables;
  trusted: readonly (readonly string[])[];
  folder: string | undefined;
  /** How many programs, such as `env` or `bash -c`, stand around this one. */
  wrappers: number;
}

/** Judges a Bash command without running any of it. `trusted` holds the first words of commands to take as read-only. */
export function classifyCommand(source: string, trusted: ShellScope["trusted"] = [], cwd?: string): Ruling {
  if (source.length > MAX_LENGTH) return confirm("the command is too long to examine");
  if (source.includes("\0")) return confirm("the command holds a NUL character");
  const folder = MAY_CHANGE_FOLDER.test(source) ? undefined : cwd;
  const scope = { source, variables: new Variables(), trusted, folder, wrappers: 0 };
  try {
    const script = parse(source);
    const ruling = judge(script, scope);
    return ruling.action === "confirm" && scope.variables.learn() ? judge(script, scope) : ruling;
  } catch (error) {
    if (error instanceof RangeError) return confirm("the command is nested too deeply to examine");
    throw error;
  }
}

function judge(node: SyntaxNode, outer: ShellScope, input: KnownOutput = "anything"): Ruling {
  const scope = node.type === "Script" && node.source !== undefined ? { ...outer, source: node.source } : outer;
  if (node.type === "Pipeline") {
    return strictest(node.commands.map((command, index) => judge(command, scope, outputOfStage(node, index - 1))));
  }
  const rulings = [judgeNode(node, scope, input)];
  forEachChild(node, (child) => void rulings.push(judge(child, scope)));
  const ruling = strictest(rulings);
  const namesPart = node.type === "Command" || node.type === "Statement";
  if (ruling.action === "allow" || ruling.part !== undefined || !namesPart) return ruling;
  return { ...ruling, part: scope.source.slice(node.pos, node.end) };
}

/** What a node does itself, apart from its children. */
// fallow-ignore-next-line complexity -- A flat case for each kind of node, which the switch narrows.
function judgeNode(node: SyntaxNode, scope: ShellScope, input: KnownOutput): Ruling {
  const { variables } = scope;
  switch (node.type) {
    case "Script":
      return node.errors?.[0] ? confirm(`the command does not parse (${node.errors[0].message})`) : ALLOW;
    case "Command":
      return judgeCommand(node, scope, node.redirects.length > 0 ? "anything" : input);
    case "Redirect":
      return judgeRedirect(node, variables);
    case "For": {
      const contents = node.wordlist?.map((word) => contentOfItems(word, variables)) ?? ["anything" as const];
      return strictest(contents.map((content) => set({ name: node.name.text, content, exported: false }, scope)));
    }
    case "Word":
      // The parser leaves some odd words whole, such as the value in a=(1)"$(cmd)", and Bash still expands them.
      return !node.parts && /`|[$<>]\(|\$[\w{[]/.test(node.text.replace(/\\./gs, "_"))
        ? confirm(`${node.text} is not fully understood`)
        : ALLOW;
    case "CommandExpansion":
    case "ProcessSubstitution":
      return node.script ? ALLOW : confirm("a substitution does not parse");
    case "ParameterExpansion":
      return judgeParameter(node, variables);
    case "TestUnary":
    case "TestBinary":
      return judgeTest(node, variables);
    case "ArithmeticWord":
      return judgeOperand(node, variables);
    case "ArithmeticCommandExpansion":
      return isNumeric(outputOfScript(node.script)) ? ALLOW : notANumber(node.text);
    case "ArithmeticBinary":
      if (node.operator !== "=" || node.left.type !== "ArithmeticWord") return ALLOW;
      return set({ name: node.left.value, content: "number", exported: false }, scope);
    case "Function":
      return confirm("it defines a function, which can replace any command");
    default:
      return STRUCTURE.has(node.type) ? ALLOW : confirm(`it uses shell syntax that is not examined (${node.type})`);
  }
}

function judgeCommand({ name, prefix, args }: Command, scope: ShellScope, input: KnownOutput): Ruling {
  const settings = prefix
    .filter((item) => item.type === "Assignment")
    // Before `read`, IFS only says how that one line is split.
    .filter((assignment) => !(assignment.name === "IFS" && name?.text === "read"))
    .map((assignment) => judgeAssignment(assignment, name !== undefined, scope));
  if (!name) return strictest(settings);
  const command = [name, ...args].map((word) =>
    word.type === "Word" ? argumentOf(word, scope.variables) : declaration(word, scope),
  );
  return strictest([run(command, scope, input), ...settings]);
}

function judgeAssignment({ name, value, index, append }: Assignment, exported: boolean, scope: ShellScope): Ruling {
  const hasIndex = index || (value.type === "ArrayValue" && value.elements.some(({ text }) => text.startsWith("[")));
  if (hasIndex) return notANumber(`an index of ${name}`);
  if (value.type === "ArrayValue" || append) return set({ name, content: "anything", exported }, scope);
  const known = argumentOf(value, scope.variables).value;
  // An assignment expands no glob or braces, so what looks like a list of paths is kept as typed.
  const content = /[*?[{]/.test(value.text.replace(/\$\{|@\{/g, "")) ? "anything" : contentOf(value, scope.variables);
  return set({ name, value: known, content, exported }, scope);
}

/** `NAME=value` as an argument of `export` and its kin. */
function declaration({ name, value, index, append, text }: Assignment, scope: ShellScope): Argument {
  const known = value.type === "Word" && !index && !append ? argumentOf(value, scope.variables).value : undefined;
  if (known !== undefined) return literal(`${name}=${known}`);
  return { value: undefined, sketch: text, single: true, mayBeOption: false };
}

function set(setting: VariableChange, scope: ShellScope): Ruling {
  scope.variables.record(setting);
  return judgeSetting(setting);
}

function run(command: readonly Argument[], scope: ShellScope, input: KnownOutput = "anything"): Ruling {
  if (scope.wrappers > MAX_WRAPPERS) return confirm("the command is nested too deeply to examine");
  const inner = { ...scope, wrappers: scope.wrappers + 1 };
  return judgeInvocation(
    command,
    {
      input,
      folder: scope.folder,
      run: (wrapped) => run(wrapped, inner),
      runScript: (source) => judge(parse(source), { ...inner, source }),
      set: (setting) => set(setting, scope),
    },
    scope.trusted,
  );
}
