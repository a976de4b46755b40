import { extname, posix } from "node:path";
import type { Bindings, RenameRules } from "../../bindings/bindings.ts";
import { byExtension } from "../../files/by-extension.ts";
import type { Language } from "../language.ts";
import { AttachedMembers } from "./attached-members.ts";
import { declarationsBuiltFrom } from "./built-declarations.ts";
import { typescriptServer } from "./server.ts";
import { starClashes } from "./star-exports.ts";
import { tokenRulesFor } from "./tokens.ts";

const SPECIAL_MEMBERS = ["constructor", "__proto__", "prototype"];

const RENAMING: RenameRules = {
  identifier: /^#?[\p{ID_Start}_$][\p{ID_Continue}$]*$/u,
  reserved:
    `arguments await break case catch class const continue debugger default delete do else enum eval export extends
    false finally for function if implements import in instanceof interface let new null package private protected public
    return static super switch this throw true try typeof undefined var void while with yield`.split(/\s+/),
  nameProblem(name, newName) {
    if (SPECIAL_MEMBERS.includes(newName)) return `${newName} has a meaning of its own in JavaScript`;
    const keepsPrivacy = name.startsWith("#") === newName.startsWith("#");
    return keepsPrivacy ? undefined : "a private name must keep its #, and no other may gain one";
  },
  hiddenClashes: starClashes,
  builtFrom: declarationsBuiltFrom,
  // Types match by shape, so for a member that can be any file.
  filesAtRisk: ({ tokens, projectFiles }, { reach }) =>
    reach.isMember || tokens.some(({ role }) => role === "key") ? projectFiles : [],
};

const WHOLE_IMPORT = /\b(\w{1,80})\s*(?:\bfrom|=\s*(?:require|await import)\()\s*["']([^"'\n]+)["'](?!\)[.(])/g;

function importsIn(text: string): Map<string, string> {
  return new Map([...text.matchAll(WHOLE_IMPORT)].map(([, name = "", from = ""]) => [name, posix.parse(from).name]));
}

export function bindingsFor(dialects: readonly Language[]): Bindings {
  const dialectOf = (path: string): Language | undefined => byExtension(dialects, extname(path));
  return {
    server: typescriptServer((path) => dialectOf(path)?.id),
    tokenRules(path) {
      const dialect = dialectOf(path);
      return dialect && tokenRulesFor(dialect);
    },
    opaque: /\.(?:vue|svelte|astro|mdx|marko|gjs|gts|coffee)$/i,
    embedded: {
      hostName: /\.html?$/i,
      // Scripts, template expressions, event handlers, and the bound attributes of Angular, Vue and Alpine.
      code: /<script\b[^>]*>.*?(?:<\/script|$)|\{\{.*?(?:\}\}|$)|\s(?:on|[([*@:]|(?:v|x|ng)-)[^\s=<>]*=(?:"[^"]*"|'[^']*')/gis,
      shebang: /^#!.*\b(?:node|bun|deno|tsx|zx)\b/,
    },
    lookups: {
      lookup: /(?:\((\w{1,80}) as [^()\n]{1,80}\)|(\b\w{1,80}|\)))(?:\?\.)?\[\s*|\b(eval)\(\s*/g,
      module: /^(?:exports|globalThis|global|window|eval)$/,
      member: /^this$/,
      importsIn,
    },
    membersMeetInUses: true,
    families: (resolver) => new AttachedMembers(resolver),
    importsMayRename: true,
    declarationFile: /\.d\.[cm]?ts$/,
    renaming: RENAMING,
  };
}
