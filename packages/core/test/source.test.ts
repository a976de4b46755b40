import * as fc from "fast-check";
import { expect, it } from "vitest";
import { splitLines } from "../src/anchors/anchor.ts";
import { Source } from "../src/anchors/source.ts";

it("finds single lines, in any order, where splitLines puts them", () => {
  const texts = fc.string({ unit: fc.constantFrom("a", "名", "\n", "\r", "\r\n", "\uFEFF") });
  fc.assert(
    fc.property(texts, fc.array(fc.integer({ min: -1, max: 12 })), (text, numbers) => {
      const [source, lines] = [new Source(text), splitLines(text)];
      expect(numbers.map((number) => source.line(number))).toEqual(numbers.map((number) => lines[number - 1]));
    }),
    { seed: 1, numRuns: 500 },
  );
});
