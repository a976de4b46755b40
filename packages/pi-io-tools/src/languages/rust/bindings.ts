import type { Bindings, RenameRules } from "../../bindings/bindings.ts";
import { typedFamilies } from "../../bindings/typed-families.ts";
import type { Language } from "../language.ts";
import { RUST_ANALYZER_SERVER } from "./server.ts";
import { rustTokenRules } from "./tokens.ts";

const RENAMING: RenameRules = {
  identifier: /^[\p{ID_Start}_]\p{ID_Continue}*$/u,
  reserved:
    `_ Self abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if
    impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try type typeof
    unsafe unsized use virtual where while yield`.split(/\s+/),
  // Every use of an item names it.
  filesAtRisk: () => [],
};

export function rustBindings({ grammar }: Language): Bindings {
  return {
    server: RUST_ANALYZER_SERVER,
    tokenRules: (path) => (RUST_ANALYZER_SERVER.isSource(path) ? rustTokenRules(grammar) : undefined),
    opaque: /\.(?:lalrpop|rs\.in)$/,
    families: typedFamilies,
    renaming: RENAMING,
  };
}
