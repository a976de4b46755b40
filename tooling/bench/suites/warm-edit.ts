import { warmEditRow } from "../edit-loop/planted-errors.ts";
import { PYTHON, TYPESCRIPT } from "../edit-loop/plants.ts";
import type { Row } from "../measure.ts";
import { flask } from "../projects/flask.ts";
import { tanstackQuery } from "../projects/tanstack-query.ts";

export default async function* warmEdit(): AsyncIterable<Row> {
  yield warmEditRow(tanstackQuery(), TYPESCRIPT);
  yield warmEditRow(flask(), PYTHON);
}
