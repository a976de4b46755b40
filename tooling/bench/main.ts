// `npm run bench` runs every suite; `npm run bench -- fallow idle` runs those named. See options.ts for the rest.
import { readdirSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { basename, join } from "node:path";
import { cleanUp, QUIET_ENV, testdir } from "../testkit/index.ts";
import type { Row, Suite } from "./measure.ts";
import { OPTIONS } from "./options.ts";

function meets({ value, target }: Row): boolean {
  return !target || ("atMost" in target ? value <= target.atMost : value >= target.atLeast);
}

function format(row: Row): string {
  const { work, value, target, detail } = row;
  const unit = row.unit === undefined ? "×" : row.unit === "%" ? "%" : ` ${row.unit}`;
  const goal = target && ("atMost" in target ? `≤ ${target.atMost}` : `≥ ${target.atLeast}`);
  const figure = `${Number(value.toFixed(2))}${unit}${meets(row) ? "" : " (misses)"}`;
  return `| ${work} | ${figure} | ${goal ? goal + unit : "none"} | ${detail} |`;
}

const available = readdirSync(join(import.meta.dirname, "suites"))
  .filter((file) => file.endsWith(".ts"))
  .map((file) => basename(file, ".ts"));
const chosen = OPTIONS.suites.length > 0 ? OPTIONS.suites : available;
const unknown = chosen.filter((name) => !available.includes(name));
if (unknown.length > 0) {
  console.error(`There is no suite named ${unknown.join(" or ")}. Choose from: ${available.join(", ")}.`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]?.toFixed(1)}`);
for (const name of chosen) {
  console.log(`\n### ${name}\n\n| Work | Result | Target | Measured |\n|---|---|---|---|`);
  Object.assign(process.env, QUIET_ENV, { PI_CODING_AGENT_DIR: testdir() });
  const suite: Suite = (await import(`./suites/${name}.ts`)).default;
  try {
    for await (const row of suite()) {
      console.log(format(row));
      if (!meets(row)) process.exitCode = 1;
    }
  } finally {
    await cleanUp();
  }
}
