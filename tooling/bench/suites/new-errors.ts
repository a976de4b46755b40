import { plantedErrorRows } from "../edit-loop/planted-errors.ts";
import { PYTHON, TYPESCRIPT } from "../edit-loop/plants.ts";
import type { Row } from "../measure.ts";
import { chosen } from "../options.ts";
import { flask } from "../projects/flask.ts";
import { tanstackQuery } from "../projects/tanstack-query.ts";

const SUBJECTS = [
  { language: "typescript", create: tanstackQuery, dialect: TYPESCRIPT, count: 140 },
  { language: "python", create: flask, dialect: PYTHON, count: 60 },
];

export default async function* newErrors(): AsyncIterable<Row> {
  for (const { create, dialect, count } of chosen(SUBJECTS)) yield* plantedErrorRows(create(), dialect, count);
}
