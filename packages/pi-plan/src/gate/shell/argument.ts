/** What can be known about a shell word before it is expanded. */
export interface Argument {
  /** Undefined when it depends on a variable, a substitution, a glob or the input. */
  value: string | undefined;
  /** The value, with `UNKNOWN` for each piece that is not known. Enough to prove a write, never to allow. */
  sketch: string;
  /** Whether it always becomes exactly one word. */
  single: boolean;
  /** Whether a word that it becomes may start with a dash. */
  mayBeOption: boolean;
  /** Set when every piece that is not known is made of numbers. */
  variesInNumbers?: boolean;
  /** Set for a process substitution, whose own command is judged apart. */
  isPipe?: boolean;
}

export const UNKNOWN = "…";

export function literal(value: string): Argument {
  return { value, sketch: value, single: true, mayBeOption: value.startsWith("-") };
}

/** Words that a program adds to the command it runs, as `xargs` does. */
export function supplied(traits: Pick<Argument, "single" | "mayBeOption">): Argument {
  return { value: undefined, sketch: UNKNOWN, ...traits };
}

/** The argument after a program has put `filling` wherever `placeholder` stands, as `find -exec` does with `{}`. */
export function fill(argument: Argument, placeholder: string, filling: Argument): Argument {
  if (!argument.sketch.includes(placeholder)) return argument;
  return {
    value: undefined,
    sketch: argument.sketch.replaceAll(placeholder, UNKNOWN),
    single: argument.single && filling.single,
    mayBeOption: argument.mayBeOption || (argument.sketch.startsWith(placeholder) && filling.mayBeOption),
  };
}

/** The rest of an argument, as the value in `--name=value`. */
export function after(argument: Argument, length: number): Argument {
  const sketch = argument.sketch.slice(length);
  if (argument.value !== undefined) return literal(sketch);
  return { ...argument, sketch, mayBeOption: sketch.startsWith("-") || sketch.startsWith(UNKNOWN) };
}

/** Whether writing to it changes no file. */
export function isSink({ value = "", isPipe = false }: Argument): boolean {
  return isPipe || /^\/dev\/(?:null|stdout|stderr|fd\/[12])$/.test(value);
}

export function words(list: string): string[] {
  return list.split(/\s+/).filter(Boolean);
}
