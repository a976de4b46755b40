// Code that its project does not type-check is full of what TypeScript calls errors, and few of them are faults.
import { dirname } from "node:path";
import { findUp } from "../../files/find-up.ts";
import { tsconfigChain } from "./tsconfig.ts";

const UNKNOWN_NAME = ["2304", "2552", "18004"];
const MISSING_EXPORT = ["1192", "2305", "2459", "2613", "2614", "2724"];
const MISUSED_BINDING = ["2300", "2448", "2451", "2588", "2632"];
const UNKNOWN_MODULE = ["2307", "2882"];
const UNKNOWN_MEMBER = ["2339", "2551"];
const SYNTAX = /^1[01]\d\d$|^1308$|^1[78]00[28]$|^17006$|^5076$|^80\d\d$/;
/** Hosts and test runners provide these without an import. */
const AMBIENT =
  /'(?:__dirname|__filename|Buffer|process|global|module|exports|require|(?:set|clear)Immediate|describe|context|suite|it|test|expect|jest|vi|cy|(?:before|after)(?:Each|All)?|Deno|Bun|chrome|browser|\$|jQuery|define)'/;

export function isTypeChecked(path: string, text: string, isJavaScript: boolean): boolean {
  if (/\/\/\s*@ts-nocheck/.test(text)) return false;
  if (!isJavaScript || /\/\/\s*@ts-check/.test(text)) return true;
  const chain = tsconfigChain(findUp(dirname(path), "tsconfig.json", "jsconfig.json") ?? "");
  return chain.map(({ config }) => config.compilerOptions?.checkJs).find((value) => value !== undefined) === true;
}

/** Whether an error would stop the program, whatever the types are. */
export function needsNoTypes({ code, message }: { code: string; message: string }): boolean {
  if (UNKNOWN_NAME.includes(code)) return !AMBIENT.test(message.split(". ", 1)[0] ?? "");
  // A bundler may know of packages and file types that TypeScript does not.
  if (UNKNOWN_MODULE.includes(code)) return /'\.{1,2}(?:\/[^'/]*)*\/[^'./?]*(?:\.[cm]?[jt]sx?)?'/.test(message);
  if (UNKNOWN_MEMBER.includes(code)) return /on type 'typeof import\(/.test(message) || code === "2551";
  return MISSING_EXPORT.includes(code) || MISUSED_BINDING.includes(code) || SYNTAX.test(code);
}
