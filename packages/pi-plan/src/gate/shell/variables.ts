import { ALLOW, confirm, type Ruling } from "../ruling.ts";
import type { KnownOutput } from "./content.ts";

export interface VariableChange {
  name: string;
  /** The value, where it is known. */
  value?: string | undefined;
  content: KnownOutput;
  /** Whether programs will see it. */
  exported: boolean;
}

/** Variables that change only how programs format what they print. */
const PRESENTATION =
  /^(?:LC_[A-Z]+|LANG|LANGUAGE|TZ|TERM|COLUMNS|LINES|CI|NODE_ENV|NO_COLOR|FORCE_COLOR|CLICOLOR(?:_FORCE)?|GREP_COLORS?|LS_COLORS|TIME_STYLE|TIMEFORMAT|QUOTING_STYLE|GIT_(?:OPTIONAL_LOCKS|TERMINAL_PROMPT|LITERAL_PATHSPECS))$/;

/** Variables that steer the shell itself or are commonly exported, so that setting them is enough. For `Binary`, see line-numbers.ts. */
const STEERING =
  /^(?:_|Binary|\w*PATH|IFS|ENV|HOME|PWD|OLDPWD|SHELL\w*|PS\d|PROMPT_\w+|BASH\w*|POSIXLY_CORRECT|GLOB\w+|EXECIGNORE|HIST\w+|OPT(?:ARG|IND)|REPLY|MAPFILE|S?RANDOM|SECONDS|LINENO|DIRSTACK|HOSTNAME|(?:OS|HOST|MACH)TYPE|TMPDIR|\w*PAGER|EDITOR|VISUAL|(?:LD|DYLD|GIT|XDG)_\w+)$/;

const PRESET = new Map<string, KnownOutput>([
  ["HOME", "names"],
  ["PWD", "path"],
  ...["?", "#", "$", "RANDOM", "SECONDS", "LINENO"].map((name): [string, KnownOutput] => [name, "number"]),
]);

export function isVariableName(text: string | undefined): text is string {
  return text !== undefined && /^[A-Za-z_]\w*$/.test(text);
}

export function judgeSetting({ name, value, exported }: VariableChange): Ruling {
  if (PRESENTATION.test(name)) return ALLOW;
  if (/^(?:GIT_)?PAGER$/.test(name) && (value === "cat" || value === "")) return ALLOW;
  if (!exported && isVariableName(name) && !STEERING.test(name) && !Object.hasOwn(process.env, name)) return ALLOW;
  return confirm(`setting ${name} can change which programs run, or what they do`);
}

/** What each variable holds, taken over every assignment in the command, so that order and branches do not matter. */
export class Variables {
  readonly #assigned = new Map<string, KnownOutput>();
  #known = PRESET;

  contentOf(name: string): KnownOutput {
    return this.#known.get(name) ?? "anything";
  }

  record({ name, content }: VariableChange): void {
    const earlier = this.#assigned.get(name) ?? content;
    this.#assigned.set(name, earlier === content ? content : "anything");
  }

  /** Call once the whole command has been seen. Returns whether a second look could prove more. */
  learn(): boolean {
    this.#known = new Map([...PRESET, ...this.#assigned]);
    return [...this.#assigned.values()].some((content) => content !== "anything");
  }
}
