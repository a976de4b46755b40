import { basename, dirname, join } from "node:path";
import type { Bindings, RenameRules } from "../../bindings/bindings.ts";
import { typedFamilies } from "../../bindings/typed-families.ts";
import type { Language } from "../language.ts";
import { JDTLS_SERVER } from "./server.ts";
import { javaTokenRules } from "./tokens.ts";

const RENAMING: RenameRules = {
  identifier: /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u,
  reserved:
    `_ abstract assert boolean break byte case catch char class const continue default do double else enum extends false
    final finally float for goto if implements import instanceof int interface long native new null package private protected
    public return short static strictfp super switch synchronized this throw throws transient true try void volatile while`.split(
      /\s+/,
    ),
  fileRenamed(renamed, path, newName) {
    const isNamedFor = [...renamed].some(({ source, space, offset }) => {
      const isTopType = source.real === path && space === dirname(path);
      return isTopType && source.snapshot.document.text.startsWith(basename(path, ".java"), offset);
    });
    return isNamedFor ? join(dirname(path), `${newName}.java`) : undefined;
  },
  misnamedFileError: "16777541",
  // Every use of a member names it.
  filesAtRisk: () => [],
};

export function javaBindings({ grammar }: Language): Bindings {
  return {
    server: JDTLS_SERVER,
    tokenRules: (path) => (JDTLS_SERVER.isSource(path) ? javaTokenRules(grammar) : undefined),
    opaque: /\.(?:kt|scala|groovy|jsp|aj)$|[\\/]META-INF[\\/]services[\\/]/,
    families: typedFamilies,
    renaming: RENAMING,
  };
}
