import type { CommandName } from "../tool.ts";
import { FLAGS, type Flag, reasonToRefuse, SHORT_FLAGS } from "./flags.ts";
import { specOf } from "./registry.ts";

export interface Option {
  name: string;
  value?: string;
}

interface Arguments {
  options: Option[];
  operands: string[];
  /** Flags that are not allowed, with the reason. They are reported after the operands, which may explain them. */
  refusals: string[];
}

// We add these ourselves, and Fallow rejects a repeated one.
const IMPLIED = new Set(["--quiet", "--pretty", "--no-create-config"]);
const FORMAT: Flag = { name: "--format", value: "text" };

/** Sorts words into allowed options, operands and refusals. */
export function parseArguments(command: CommandName, words: readonly string[]): Arguments {
  const { flags, prefix } = specOf(command);
  const parsed: Arguments = { options: [], operands: [], refusals: [] };
  const rest = words.values();
  for (const word of rest) {
    if (!word.startsWith("-")) {
      parsed.operands.push(word);
      continue;
    }
    const { name, value: attached } = splitFlag(word);
    if (attached === undefined && (IMPLIED.has(name) || prefix.includes(name))) continue;
    const flag = name === FORMAT.name ? FORMAT : FLAGS[flags].get(name);
    if (!flag) {
      parsed.refusals.push(refusal(command, name));
      break;
    }
    parsed.options.push({ name, value: checkedValue(flag, attached ?? (flag.value ? rest.next().value : undefined)) });
  }
  const { format = [], others = [] } = Object.groupBy(parsed.options, ({ name }) =>
    name === FORMAT.name ? "format" : "others",
  );
  if (format.some(({ value }) => value !== "json")) parsed.refusals.unshift(refusal(command, FORMAT.name));
  return { ...parsed, options: others };
}

/** The value of the last of the named options. */
export function optionValue(options: readonly Option[], ...names: string[]): string | undefined {
  return options.findLast(({ name }) => names.includes(name))?.value;
}

export function toWords(options: readonly Option[]): string[] {
  return options.flatMap(({ name, value }) => (value === undefined ? [name] : [name, value]));
}

function splitFlag(word: string): Option {
  const short = SHORT_FLAGS[word.slice(0, 2)];
  if (short) return { name: short, value: word.slice(2).replace(/^=/, "") || undefined };
  const equals = word.indexOf("=");
  return equals < 0 ? { name: word } : { name: word.slice(0, equals), value: word.slice(equals + 1) };
}

function checkedValue({ name, value: expected }: Flag, value: string | undefined): string | undefined {
  if (!expected) {
    if (value !== undefined) throw new Error(`${name} takes no value.`);
    return undefined;
  }
  // Fallow would read a value that starts with a dash as another flag, which nothing here has checked.
  if (!value || value.startsWith("-")) {
    const choices = typeof expected === "string" ? "" : `: ${expected.join(", ")}`;
    throw new Error(`${name} needs a value that does not start with a dash${choices}.`);
  }
  return value;
}

function refusal(command: CommandName, name: string): string {
  const reason = reasonToRefuse(name);
  if (reason) return `${name} is refused: ${reason}.`;
  if (/\s/.test(name)) return `"${name}" is several arguments in one. Pass each flag and each value on its own.`;
  const allowed = [...FLAGS[specOf(command).flags].keys()].join(" ");
  const hint = command === "issues" ? " For other options, use dead-code, dupes, health or security." : "";
  return `${name} is not on the allowlist of ${command}, which takes: ${allowed}.${hint}`;
}
