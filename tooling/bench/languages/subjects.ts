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
    minApplied: 80,
  },
  {
    language: "rust",
    create: semver,
    server: { command: () => ["rust-analyzer"], isReady: (_, { quiescent }) => quiescent === true },
    local: /(?<=^\s+let (?:mut )?)\w\w+(?= = )/,
    popular: { path: "src/lib.rs", name: "Prerelease" },
    minApplied: 80,
  },
  {
    language: "java",
    create: commonsCli,
    server: { command: (scratch) => ["jdtls", "-data", scratch], isReady: (_, { type }) => type === "ServiceReady" },
    local: C_LOCAL,
    popular: { path: "src/main/java/org/apache/commons/cli/Option.java", name: "getOpt" },
    minApplied: 80,
  },
  {
    language: "c",
    create: cjson,
    server: CLANGD,
    local: C_LOCAL,
    popular: { path: "cJSON.c", name: "cJSON_Delete" },
    minApplied: 80,
  },
  {
    language: "cpp",
    create: tinyxml2,
    server: CLANGD,
    local: C_LOCAL,
    popular: { path: "tinyxml2.h", name: "RootElement" },
  },
];
