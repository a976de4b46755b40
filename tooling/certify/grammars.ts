import type { Files } from "../testkit/index.ts";
import type { Check } from "./check.ts";

const SAMPLES = [
  { language: "go", path: "a.go", text: "package a\nfunc f() { ping(1) }\n" },
  { language: "rust", path: "a.rs", text: "\nfn f() { ping(1); }\n" },
  { language: "java", path: "A.java", text: "\nclass A { void f() { ping(1); } }\n" },
  { language: "c", path: "a.c", text: "\nvoid f(void) { ping(1); }\n" },
  { language: "cpp", path: "a.cpp", text: "\nvoid A::f() { ping(1); }\n" },
];

export const GRAMMAR_FILES: Files = Object.fromEntries(SAMPLES.map(({ path, text }) => [`native/${path}`, text]));

/** Each grammar is a native library of its own, which a host or an install may fail to load. */
export const GRAMMAR_CHECKS: Check[] = SAMPLES.map(({ language, path }) => [
  { tool: "search", args: { pattern: "ping($A)", language, path: `native/${path}` } },
  /2:\w{3}\|.*ping\(1\)/,
]);
