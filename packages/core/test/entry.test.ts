import { Type } from "typebox";
import { expect, test } from "vitest";
import { withoutFillers } from "../src/entry/index.ts";

const optional = Type.Optional;
const parameters = Type.Object({
  content: Type.String(),
  path: optional(Type.String()),
  limit: optional(Type.Integer()),
  bundle: optional(Type.Boolean()),
  tools: optional(Type.Array(Type.String())),
  edits: optional(Type.Array(Type.Object({ op: Type.String(), text: optional(Type.String()) }))),
});

test("filler values in optional fields are taken as not given, at any depth", () => {
  const sent = { content: "", path: "", limit: 0, bundle: false, tools: [], edits: [{ op: "", text: null }], other: 0 };
  const copy = structuredClone(sent);
  expect(withoutFillers(sent, parameters)).toEqual({ content: "", edits: [{ op: "" }], other: 0 });
  expect(sent).toEqual(copy);
});

test("real values stay, and so does input that is no object", () => {
  const sent = { content: "a", path: " ", limit: -1, bundle: true, tools: [""] };
  expect(withoutFillers(sent, parameters)).toEqual(sent);
  for (const odd of [null, undefined, "", 0]) expect(withoutFillers(odd, parameters)).toBe(odd);
});

test("a filler stays where it means something, but null never does", () => {
  const meaningful = { bundle: true, text: ({ op }) => op === "replace" };
  const edits = [
    { op: "replace", text: "" },
    { op: "delete", text: "" },
  ];
  expect(withoutFillers({ bundle: false, edits }, parameters, meaningful)).toEqual({
    bundle: false,
    edits: [{ op: "replace", text: "" }, { op: "delete" }],
  });
  expect(withoutFillers({ bundle: null }, parameters, meaningful)).toEqual({});
});
