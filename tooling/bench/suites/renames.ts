import { hasProgram } from "../../testkit/index.ts";
import type { Row } from "../measure.ts";
import { pip, renameRows, rxjs } from "../semantics/renames.ts";

export default async function* renames(): AsyncIterable<Row> {
  yield* renameRows(rxjs());
  if (hasProgram("python3")) yield* renameRows(pip());
  else console.error("The Python renames are skipped: python3 was not found.");
}
