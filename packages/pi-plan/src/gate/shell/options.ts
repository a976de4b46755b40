import { type Argument, after, UNKNOWN, words } from "./argument.ts";

export type OptionEffect = "reads" | "writes" | "asks";

/**
 * A program's options, grouped by effect and written as in a manual's synopsis.
 * `-abc` is three flags. A final `=` means a value, attached or in the next word; `=?` a value that can only be
 * attached; `==` two values. `--[no-]color` is both forms.
 */
export interface Syntax extends Partial<Record<OptionEffect, string>> {
  /** Set when the lists are complete and the program accepts any unambiguous start of a long option. */
  abbreviates?: boolean;
  /** Set when `-20` is a count. */
  counts?: boolean;
  /** Set when options end at the first operand, as for a program that runs another. */
  stopsAtOperand?: boolean;
}

export interface ProgramOption {
  /** In full, with its dashes. */
  name: string;
  /** `unknown`: not in the lists. `hidden`: an argument whose value is not known, and which may be any option. */
  effect: OptionEffect | "unknown" | "hidden";
  value?: Argument | undefined;
}

export interface ParsedArguments {
  options: ProgramOption[];
  operands: Argument[];
  has(...names: string[]): boolean;
  valuesOf(...names: string[]): Argument[];
}

interface Definition {
  name: string;
  effect: OptionEffect;
  takes: string;
}

export function optionParser(syntax: Syntax): (args: readonly Argument[]) => ParsedArguments {
  let definitions: Map<string, Definition> | undefined;
  return (args) => {
    definitions ??= define(syntax);
    const options: ProgramOption[] = [];
    const operands: Argument[] = [];
    // Reversed, so that taking the next argument is cheap.
    const rest = args.toReversed();
    for (let argument = rest.pop(); argument && argument.value !== "--"; argument = rest.pop()) {
      if (!argument.mayBeOption || argument.value === "-") {
        operands.push(argument);
        if (syntax.stopsAtOperand) break;
      } else if (!argument.single || !argument.sketch.startsWith("-")) {
        options.push(hidden(argument));
        operands.push(argument);
      } else if (argument.sketch.startsWith("--")) {
        readLong(argument, find(argument, definitions, syntax), rest, options);
      } else if (!(syntax.counts && /^-\d+$/.test(argument.sketch))) {
        readBundle(argument, definitions, rest, options);
      }
    }
    return {
      options,
      operands: operands.concat(rest.reverse()),
      has: (...names) => options.some(({ name }) => names.includes(name)),
      valuesOf: (...names) => options.flatMap(({ name, value }) => (value && names.includes(name) ? [value] : [])),
    };
  };
}

function define(syntax: Syntax): Map<string, Definition> {
  const definitions = new Map<string, Definition>();
  for (const effect of ["reads", "asks", "writes"] as const) {
    for (const entry of words(syntax[effect] ?? "")) {
      const [, form = "", takes = ""] = /^(.*?)(=[=?]?)?$/.exec(entry) ?? [];
      const names = form.startsWith("--")
        ? [form.replace("[no-]", ""), form.replace("[no-]", "no-")]
        : [...form.slice(1)].map((letter) => `-${letter}`);
      for (const name of names) definitions.set(name, { name, effect, takes });
    }
  }
  return definitions;
}

function find(argument: Argument, definitions: Map<string, Definition>, syntax: Syntax): Definition | undefined {
  const [typed = ""] = argument.sketch.split("=", 1);
  const exact = definitions.get(typed);
  if (exact) return exact;
  const [only, ...others] = [...definitions.values()].filter(({ name }) => name.startsWith(typed));
  // Where the lists may be incomplete, an abbreviation can count against a command but never for it.
  return others.length === 0 && (syntax.abbreviates || only?.effect !== "reads") ? only : undefined;
}

function readLong(
  argument: Argument,
  definition: Definition | undefined,
  rest: Argument[],
  found: ProgramOption[],
): void {
  const equals = argument.sketch.indexOf("=");
  if (!definition) found.push(unlisted(argument, equals < 0 ? argument.sketch : argument.sketch.slice(0, equals)));
  else if (equals < 0) takeValues(definition, rest, found);
  else found.push({ ...definition, value: after(argument, equals + 1) });
}

function readBundle(
  argument: Argument,
  definitions: Map<string, Definition>,
  rest: Argument[],
  found: ProgramOption[],
): void {
  const { sketch } = argument;
  for (let index = 1; index < sketch.length; index++) {
    const name = `-${sketch.charAt(index)}`;
    const definition = definitions.get(name);
    const attached = sketch.slice(index + 1);
    if (!definition) {
      // It may take a value, so the letters after it prove nothing.
      found.push(unlisted(argument, name));
      return;
    }
    if (definition.takes && attached) {
      // An attached value that turns out empty would take the next word instead.
      if (definition.takes === "=" && attached.replaceAll(UNKNOWN, "") === "") found.push(hidden(argument));
      found.push({ ...definition, value: after(argument, index + 1) });
      return;
    }
    takeValues(definition, rest, found);
  }
}

function takeValues(definition: Definition, rest: Argument[], found: ProgramOption[]): void {
  const count = definition.takes === "=?" ? 0 : definition.takes.length;
  const values = rest.splice(Math.max(0, rest.length - count)).reverse();
  found.push({ ...definition, value: values[0] });
  // A value that becomes no word, or several, shifts the meaning of what follows.
  found.push(...values.filter(({ single }) => !single).map(hidden));
}

function unlisted(argument: Argument, name: string): ProgramOption {
  return name.includes(UNKNOWN) ? hidden(argument) : { name, effect: "unknown" };
}

function hidden({ sketch }: Argument): ProgramOption {
  return { name: sketch, effect: "hidden" };
}
