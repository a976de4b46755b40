import { corpusRepo } from "../corpus.ts";
import { commandAgainstNative, firstPage } from "../fallow/analysis.ts";
import { FALLOW_LIST } from "../fallow/navigator.ts";
import type { Row } from "../measure.ts";
import { cursorMove, searchKeystroke } from "../navigator.ts";

export default async function* fallow(): AsyncIterable<Row> {
  const cwd = corpusRepo();
  yield* commandAgainstNative(cwd);
  yield* firstPage(cwd);
  yield await cursorMove(FALLOW_LIST);
  yield searchKeystroke(FALLOW_LIST);
}
