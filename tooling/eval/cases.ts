import type { Case } from "./case.ts";
import { CLEAN_CHANGES } from "./clean.ts";
import { LOGIC_BUGS } from "./planted-logic.ts";
import { RUNTIME_BUGS } from "./planted-runtime.ts";

export const CASES: Case[] = [...LOGIC_BUGS, ...RUNTIME_BUGS, ...CLEAN_CHANGES];
