import { join } from "node:path";
import { mergeLayers, readLayer, settingsJsonSchema } from "pi-workbench-core/settings";
import { testdir } from "pi-workbench-tooling/testkit";
import { Type } from "typebox";
import { Check } from "typebox/value";
import { expect, it } from "vitest";

const schema = Type.Object({
  read: Type.Object({
    lines: Type.Integer({ default: 5, minimum: 1, maximum: 9, description: "Lines in one read." }),
    mode: Type.Enum(["a", "b"], { default: "a" }),
  }),
  tools: Type.Array(Type.String(), { default: [] }),
  models: Type.Record(Type.String(), Type.String(), { default: {} }),
  command: Type.Optional(Type.Refine(Type.String({ expected: "one word" }), (text) => !text.includes(" "))),
});
const layer = (text) => readLayer(join(testdir({ "s.json": text }), "s.json"), schema);

it("lays each valid value over the earlier ones, and adds up lists and maps", () => {
  const layers = [
    layer(
      '\uFEFF// mine\r\n{"$schema": "x", "read": {"lines": 2, "mode": "b"}, "tools": ["a"], "models": {"x": "1"},}',
    ),
    layer(""),
    readLayer(join(testdir(), "missing.json"), schema),
    layer('{"read": {"lines": 0, "mode": "a"}, "tools": ["b"], "models": {"y": "2"}}'),
  ];
  expect(layers.flatMap(({ problems }) => problems)).toMatchObject([{ kind: "invalid", key: ["read", "lines"] }]);
  expect(mergeLayers(schema, layers)).toEqual({
    read: { lines: 2, mode: "a" },
    tools: ["a", "b"],
    models: { x: "1", y: "2" },
  });
  expect(mergeLayers(schema, [])).toEqual({ read: { lines: 5, mode: "a" }, tools: [], models: {} });
});

it.each([
  ['{"read": {"lines": 1.5}}', "read.lines must be a whole number from 1 to 9, not 1.5."],
  ['{"read": {"mode": null}}', 'read.mode must be "a" or "b", not null.'],
  ['{"read": []}', "read must be an object, not []."],
  ['{"read": {"toString": 1}}', "read.toString is not a setting (the keys here are lines, mode)."],
  ['{"command": "a b"}', 'command must be one word, not "a b".'],
  ['{\n"read" {}}', "line 2 is not valid JSON (ColonExpected)."],
  ["[]", "it must hold a JSON object."],
  [Buffer.from([0xff]), "it cannot be read as UTF-8 text"],
])("names the file and the fault in %s", (text, message) => {
  const { path, problems } = layer(text);
  expect(problems).toMatchObject([{ message: expect.stringContaining(`${path}: ${message}`) }]);
});

it("yields a JSON Schema that takes a sparse file and no unknown key", () => {
  const published = settingsJsonSchema(schema);
  const files = [{}, { $schema: "x", read: { lines: 1 } }, { read: { lines: 0 } }, { read: { other: 1 } }];
  expect(files.map((file) => Check(published, file))).toEqual([true, true, false, false]);
  expect(published.properties.read.properties.lines).toMatchObject({ default: 5, description: "Lines in one read." });
  expect(published.properties.command).toEqual({ type: "string" });
});
