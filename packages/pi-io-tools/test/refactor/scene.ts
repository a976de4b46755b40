import { bench } from "../harness.ts";

/** `files` with `name` in place of each `§`. */
export function fillIn(files, name) {
  return Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, typeof text === "string" ? text.replaceAll("§", name) : text]),
  );
}

/** The place of the first `§`. */
export function cursorIn(files) {
  const [path, text] = Object.entries(files).find(([, content]) => content.includes("§"));
  const lines = text.slice(0, text.indexOf("§")).replace("\uFEFF", "").split("\n");
  return { path, line: lines.length, column: lines.at(-1).length + 1 };
}

/** In `files`, `§` stands for each token that must be renamed from `foo` to `bar`. The cursor is on the first. */
export function scene(files, options) {
  const fill = (name) => fillIn(files, name);
  const tools = bench(fill("foo"), options);
  const cursor = { ...cursorIn(files), name: "foo" };
  const now = () => Object.fromEntries(Object.keys(files).map((name) => [name, tools.text(name)]));
  return {
    tools,
    cursor,
    fill,
    now,
    apply: (extra) => tools.rename({ ...cursor, newName: "bar", apply: true, ...extra }).finally(tools.stop),
  };
}
