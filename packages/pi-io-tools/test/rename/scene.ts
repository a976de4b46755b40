import { bench } from "../harness.ts";

/** In `files`, `§` stands for each token that must be renamed from `foo` to `bar`. The cursor is on the first. */
export function scene(files, options) {
  const fill = (name) =>
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [path, typeof text === "string" ? text.replaceAll("§", name) : text]),
    );
  const [path, text] = Object.entries(files).find(([, content]) => content.includes("§"));
  const lines = text.slice(0, text.indexOf("§")).replace("\uFEFF", "").split("\n");
  const tools = bench(fill("foo"), options);
  const cursor = { path, line: lines.length, column: lines.at(-1).length + 1, name: "foo" };
  const now = () => Object.fromEntries(Object.keys(files).map((name) => [name, tools.text(name)]));
  return {
    tools,
    cursor,
    fill,
    now,
    apply: (extra) => tools.rename({ ...cursor, newName: "bar", apply: true, ...extra }).finally(tools.stop),
  };
}
