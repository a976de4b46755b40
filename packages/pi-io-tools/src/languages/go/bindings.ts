import type { Bindings, RenameRules } from "../../bindings/bindings.ts";
import { typedFamilies } from "../../bindings/typed-families.ts";
import type { Language } from "../language.ts";
import { GOPLS_SERVER } from "./server.ts";
import { goTokenRules } from "./tokens.ts";

const EXPORTED = /^\p{Lu}/u;

const RENAMING: RenameRules = {
  identifier: /^[\p{L}_][\p{L}\p{Nd}_]*$/u,
  reserved:
    `_ break case chan const continue default defer else fallthrough for func go goto if import init interface map
    package range return select struct switch type var`.split(/\s+/),
  objections(members, newName) {
    const tokens = [...members].filter(({ source, line, role }) => {
      const text = source.snapshot.document.line(line);
      if (role === "key") return /`\w+:"/.test(text) && !EXPORTED.test(newName);
      const prefix = /^func (Test|Benchmark|Fuzz)(?![a-z])\w*\(\w+ \*testing\./.exec(text)?.[1];
      return prefix !== undefined && !new RegExp(`^${prefix}(?![a-z])`).test(newName);
    });
    return {
      reason: `Go's tools would no longer find it as ${newName}`,
      tokens: tokens.filter(({ isLocal, scope }) => !isLocal && scope !== undefined),
    };
  },
  // Interfaces match by shape, and gopls tells of those that do.
  filesAtRisk: () => [],
};

export function goBindings({ grammar }: Language): Bindings {
  return {
    server: GOPLS_SERVER,
    tokenRules: (path) => (GOPLS_SERVER.isSource(path) ? goTokenRules(grammar) : undefined),
    opaque: /\.(?:s|templ|gotmpl|gohtml)$/,
    families: typedFamilies,
    renaming: RENAMING,
  };
}
