import type { SgNode } from "@ast-grep/napi";
import type { Declaration } from "../../syntax/syntax.ts";
import { kindOf } from "../../syntax/tree.ts";

/** Also with modifiers and tables, as in `it.only` and `test.each([…])`. */
const TEST_CALLEE = /^(?:Deno\.|t\.|test\.(?=describe))?[fx]?(describe|it|test|suite|context|specify)(?:$|\.\w)/;

/** A test or a group of tests, named by its title. */
export function describeTest(call: SgNode): Declaration | undefined {
  const [title, ...rest] = call.field("arguments")?.namedChildren() ?? [];
  if (!title || !/^(?:string|template_string)$/.test(kindOf(title))) return undefined;
  const callee = call.field("function")?.text() ?? "";
  const kind = TEST_CALLEE.exec(callee)?.[1];
  if (!kind || (rest.length === 0 && !callee.endsWith(".todo"))) return undefined;
  const name = title
    .text()
    .slice(1, -1)
    .replace(/\\(["'`])/g, "$1");
  return { name: name.replace(/\s*\n\s*/g, " "), kind, isSecondary: true };
}
