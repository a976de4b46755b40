// One side of the 100 MB comparison. Prints its time and the memory that it added.
import { createReadStream, readFileSync } from "node:fs";
import { reduceEvent } from "../../reducer-fixtures/replay.ts";

const [side, eventFile = ""] = process.argv.slice(2);
const event = JSON.parse(readFileSync(eventFile, "utf8"));

async function splitLines(): Promise<number> {
  let lines = 0;
  for await (const chunk of createReadStream(event.details.fullOutputPath, "utf8"))
    lines += chunk.split("\n").length - 1;
  return lines;
}

const before = process.memoryUsage.rss();
let peak = before;
// Sampled, because the system's own peak also covers the start of this process and the fork before it.
const sampler = setInterval(() => {
  peak = Math.max(peak, process.memoryUsage.rss());
}, 5);
const start = performance.now();
if (!(await (side === "reduce" ? reduceEvent(event) : splitLines()))) throw new Error(`The ${side} side did no work.`);
const ms = performance.now() - start;
clearInterval(sampler);
console.log(JSON.stringify({ ms, megabytes: (peak - before) / 1e6 }));
