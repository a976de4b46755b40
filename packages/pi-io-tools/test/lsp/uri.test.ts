import { expect, it } from "vitest";
import { pathOf } from "../../src/lsp/uri.ts";

it.each([
  ["file:///c%3A/My%20shop/caf%C3%A9.ts", "C:\\My shop", "C:\\My shop\\café.ts"],
  ["file:///C:/shop/a.ts", "c:\\shop", "c:\\shop\\a.ts"],
  ["file:///d%3A/lib/a.ts", "C:\\shop", "D:\\lib\\a.ts"],
  ["file://server/share/a.ts", "\\\\server\\share", "\\\\server\\share\\a.ts"],
  ["file:///home/c%3A/a%23.ts", "/home", "/home/c:/a#.ts"],
  ["bundled:///libs/lib.d.ts", "C:\\shop", "/(library)/libs/lib.d.ts"],
])("reads %s in a project at %s", (uri, root, path) => {
  expect(pathOf(uri, root)).toBe(path);
});
