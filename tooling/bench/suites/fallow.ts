import { corpusRepo } from "../corpus.ts";
import { commandAgainstNative, firstPage } from "../fallow/analysis.ts";
import { cursorMove, searchKeystroke } from "../fallow/navigator.ts";
import type { Row } from "../measure.ts";

export default async function* fallow(): AsyncIterable<Row> {
  const cwd = corpusRepo();
  yield* commandAgainstNative(cwd);
  yield* firstPage(cwd);
  yield await cursorMove();
  yield searchKeystroke();
}
