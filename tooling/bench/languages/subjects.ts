import { cjson, commonsCli, logrus, semver, tinyxml2 } from "../projects/libraries.ts";
import type { Project } from "../projects/project.ts";
import type { ServerUse } from "./bare-server.ts";

export interface Subject {
  language: string;
  create(): Project;
  server: ServerUse;
  /** Matches the name in a local variable's declaration. */
  local: RegExp;
  /** A name that many files use, for the cold `refs`. */
  popular: { path: string; name: string };
  /** What `move` is given: the files that git finds by these pathspecs, or their folders. */
  movable: { files: string[] } | { foldersOf: string[] };
  minApplied?: number;
}

const CLANGD: ServerUse = {
  command: () => ["clangd", "--limit-references=0"],
  isReady: (_, { token, value }) => token === "backgroundIndexProgress" && value?.kind === "end",
};

const C_LOCAL = /(?<=^\s+(?!return|else|delete)(?:const |unsigned |final )*[\w<>]+[ *]+)\w+(?= = )/;

export const SUBJECTS: Subject[] = [
  {
    language: "go",
    create: logrus,
    server: { command: () => ["gopls"], isReady: (_, { value }) => value?.kind === "end" },
    local: /(?<=^\s+)\w\w+(?= := )/,
    popular: { path: "entry.go", name: "NewEntry" },
    movable: { foldersOf: ["hooks/*.go", "internal/*.go"] },
    minApplied: 80,
  },
  {
    language: "rust",
    create: semver,
    server: { command: () => ["rust-analyzer"], isReady: (_, { quiescent }) => quiescent === true },
    local: /(?<=^\s+let (?:mut )?)\w\w+(?= = )/,
    popular: { path: "src/lib.rs", name: "Prerelease" },
    movable: { files: ["src/*.rs", ":!*/lib.rs", ":!*/mod.rs"] },
    minApplied: 80,
  },
  {
    language: "java",
    create: commonsCli,
    server: { command: (scratch) => ["jdtls", "-data", scratch], isReady: (_, { type }) => type === "ServiceReady" },
    local: C_LOCAL,
    popular: { path: "src/main/java/org/apache/commons/cli/Option.java", name: "getOpt" },
    movable: { files: ["src/main/*.java", ":!*/package-info.java"] },
    minApplied: 80,
  },
  {
    language: "c",
    create: cjson,
    server: CLANGD,
    local: C_LOCAL,
    popular: { path: "cJSON.c", name: "cJSON_Delete" },
    movable: { files: ["*.h", ":!tests/unity/examples", ":!tests/unity/extras", ":!tests/unity/test"] },
    minApplied: 80,
  },
  {
    language: "cpp",
    create: tinyxml2,
    server: CLANGD,
    local: C_LOCAL,
    popular: { path: "tinyxml2.h", name: "RootElement" },
    movable: { files: ["*tinyxml2.h", "*html5-printer.cpp", "*xmltest.cpp"] },
  },
];
