// An earlier fallow_run took each option as a field of its own. Resumed sessions teach the model to keep doing that.
import type { CommandName } from "../tool.ts";
import { FLAGS } from "./flags.ts";
import { specOf } from "./registry.ts";

const CURRENT = new Set(["command", "args", "detail", "timeoutSecs"]);
const RENAMED: Readonly<Record<string, string>> = { securityGate: "--gate" };

/** The fields that make up each kind of operand, in their order. */
const OPERANDS: Readonly<Record<string, readonly string[]>> = {
  scope: ["path"],
  file: ["file", "path"],
  files: ["file", "files", "path"],
  symbol: ["file", "symbol", "exportName"],
  clone: ["file", "line"],
  package: ["packageName"],
  rule: ["issueType"],
};

/** A call's `args`, with a word for each older field. One that fits no flag is refused, and never dropped. */
export function argumentsOf(input: { command: CommandName; args?: string[] }): string[] {
  const { command, args = [] } = input;
  const { flags, operand } = specOf(command);
  const isGiven = ([name, value]: [string, unknown]): boolean => !CURRENT.has(name) && value !== null && value !== "";
  const fields = new Map<string, unknown>(Object.entries(input).filter(isGiven));
  const take = (name: string): string[] => {
    const words = wordsOf(name, fields.get(name) ?? []);
    fields.delete(name);
    return words;
  };
  const operands = (OPERANDS[operand] ?? []).flatMap(take);
  if (command === "inspect" && (fields.has("exportName") || fields.has("symbol")))
    operands.push("--symbol", ["file", "symbol", "exportName"].flatMap(take).join(":"));
  const extra = take("extraArgs");
  const options = [...fields].flatMap(([name, value]) => {
    const flag = RENAMED[name] ?? `--${name.replace(/_|(?=[A-Z])/g, "-").toLowerCase()}`;
    const opposite = flag.replace("--", "--no-");
    // Off is the default of a switch, unless a configuration can turn it on.
    if (value === false) return FLAGS[flags].has(opposite) ? [opposite] : [];
    if (!FLAGS[flags].has(flag))
      throw new Error(`${command} has no use for "${name}". Give Fallow's own flags in args.`);
    return value === true ? [flag] : wordsOf(name, value).flatMap((word) => [flag, word]);
  });
  return [...operands, ...args, ...options, ...extra];
}

function wordsOf(name: string, value: unknown): string[] {
  const values: unknown[] = Array.isArray(value) ? value : [value];
  if (values.every((one) => typeof one === "string" || typeof one === "number")) return values.map(String);
  throw new Error(`"${name}" must be text or a number, but is ${JSON.stringify(value)}.`);
}
