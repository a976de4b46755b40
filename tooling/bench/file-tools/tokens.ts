import { encode } from "gpt-tokenizer";
import { type PackageName, runPi, type ScriptedCall, testdir } from "../../testkit/index.ts";
import type { Row } from "../measure.ts";

const SIZE = 30;
const TARGET = 17;

function functionText(index: number, verb: string): string {
  const steps = Array.from(
    { length: SIZE - 4 },
    (_, step) => `  total = ${verb}(total, order.items[${step}], options);`,
  );
  return [
    `export function priceOrder${index}(order: Order, options: Options): number {`,
    "  let total = order.basePrice;",
    ...steps,
    "  return total;",
    "}",
  ].join("\n");
}

/** Tokens in the calls and results of three real runs of Pi, which rewrite the same function. `ripgrep` is a folder for PATH. */
export async function* tokenRows(ripgrep: string): AsyncIterable<Row> {
  const helper =
    "function addItem(total: number, item: Item, options: Options): number {\n  return total + item.price * options.rate;\n}";
  const source = `${[helper, ...Array.from({ length: 32 }, (_, index) => functionText(index, "addItem"))].join("\n\n")}\n`;
  const [path, name] = ["orders.ts", `priceOrder${TARGET}`];
  const [oldText, newText] = [functionText(TARGET, "addItem"), functionText(TARGET, "addTaxed")];
  const line = source.slice(0, source.indexOf(oldText)).split("\n").length;

  const cost = async (
    packages: PackageName[],
    read: object,
    edit: object,
  ): Promise<{ all: number; written: number }> => {
    const script: ScriptedCall[] = [
      { tool: "grep", args: { pattern: name } },
      { tool: "read", args: { path, ...read } },
      { tool: "edit", args: { path, edits: [edit] } },
    ];
    const env = { PATH: `${ripgrep}:${process.env.PATH}` };
    const { toolResults } = await runPi({
      packages,
      script,
      env,
      cwd: testdir({ [path]: source }),
      args: ["--tools", "grep,read,edit"],
    });
    const failed = toolResults.find(({ isError }) => isError);
    if (failed) throw new Error(failed.text);
    const written = encode(script.map(({ tool, args }) => tool + JSON.stringify(args)).join("")).length;
    return { written, all: written + encode(toolResults.map(({ text }) => text).join("")).length };
  };
  const ours = await cost(["pi-io-tools"], { symbol: name }, { op: "replace_symbol", symbol: name, text: newText });
  const whole = await cost([], {}, { oldText, newText });
  const ranged = await cost([], { offset: line - 25, limit: 80 }, { oldText, newText });
  const row = (work: string, own: number, baseline: number, atMost: number): Row => ({
    work,
    value: own / baseline,
    target: { atMost },
    detail: `${own} against ${baseline} tokens`,
  });
  yield row("Tokens to rewrite a function, against Pi's grep, whole read and edit", ours.all, whole.all, 0.35);
  yield row("The same, against an 80-line read", ours.all, ranged.all, 1);
  yield row("The same, counting what the model writes", ours.written, ranged.written, 0.6);
}
