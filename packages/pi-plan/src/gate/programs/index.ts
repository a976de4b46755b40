import type { ProgramRule } from "../shell/call.ts";
import { indexRules } from "../shell/rules.ts";
import { ARCHIVES } from "./archives.ts";
import { awk } from "./awk.ts";
import { BUILTINS } from "./builtins.ts";
import { CLIENTS } from "./clients/index.ts";
import { FILES } from "./files.ts";
import { find } from "./find.ts";
import { git } from "./git/index.ts";
import { SEARCH } from "./search.ts";
import { sed } from "./sed.ts";
import { SYSTEM } from "./system.ts";
import { TEXT } from "./text.ts";
import { TOOLCHAINS } from "./toolchains.ts";
import { WRAPPERS } from "./wrappers.ts";

/** Every program that the gate knows. Any other needs confirmation. */
export const PROGRAMS: ReadonlyMap<string, ProgramRule> = indexRules(
  ARCHIVES,
  BUILTINS,
  CLIENTS,
  FILES,
  SEARCH,
  SYSTEM,
  TEXT,
  TOOLCHAINS,
  WRAPPERS,
  { "awk gawk mawk nawk": awk, "find gfind": find, git, "sed gsed": sed },
);
