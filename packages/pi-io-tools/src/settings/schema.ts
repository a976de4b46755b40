import { type Static, type TBoolean, type TInteger, type TNumber, type TString, Type } from "typebox";

const MAX_LINES = 100_000;
const MAX_BYTES = 16 * 1024 * 1024;

function toggle(description: string): TBoolean {
  return Type.Boolean({ default: true, description });
}

function decimal(initial: number, minimum: number, maximum: number, description: string): TNumber {
  return Type.Number({ default: initial, minimum, maximum, description });
}

function whole(initial: number, minimum: number, maximum: number, description: string): TInteger {
  return Type.Integer({ default: initial, minimum, maximum, description });
}

function program(name: string): TString {
  return Type.String({ default: "", description: `The path of ${name}, if it is not on PATH.` });
}

const lines = (initial: number, help: string, min = 1): TInteger => whole(initial, min, MAX_LINES, help);
const bytes = (initial: number, help: string, min = 1): TInteger => whole(initial, min, MAX_BYTES, help);

export const SCHEMA = Type.Object({
  fileTools: Type.Object({
    enabled: toggle("Provide the file, search and refactoring tools. Off brings back Pi's own tools."),
    relocationWindowLines: lines(50, "How far from a refused anchor to look for similar lines.", 0),
    relocationSimilarityThreshold: decimal(0.8, 0, 1, "How alike a line must be to be suggested for a refused anchor."),
    read: Type.Object({
      defaultMaxLines: lines(250, "Lines in one read that gives no limit."),
      defaultMaxBytes: bytes(16_384, "Bytes in one read that gives no limit."),
      smallFileGraceMultiplier: decimal(1.5, 1, 100, "A file within this multiple of both budgets is read whole."),
      maxLineChars: whole(2000, 1, 1_000_000, "Longer lines are clipped in results."),
    }),
    edit: Type.Object({
      anchorMismatch: Type.Object({
        maxNearestHashMatches: whole(3, 0, 100, "Identical lines suggested for a refused anchor."),
        maxSimilarLineSuggestions: whole(3, 0, 100, "Similar lines suggested for a refused anchor."),
        contextLines: whole(2, 0, 100, "Lines shown on each side of a suggestion."),
      }),
      changeRegionContextLines: whole(2, 0, 100, "Lines shown on each side of a change."),
      changeRegionMaxLines: lines(40, "Lines shown for one changed region, context included."),
    }),
    write: Type.Object({
      fullContentMaxLines: lines(1000, "A written file of more lines is shown as head and tail."),
      fullContentMaxBytes: bytes(32_768, "A written file of more bytes is shown as head and tail."),
      headLines: lines(50, "Lines in that head.", 0),
      tailLines: lines(10, "Lines in that tail.", 0),
      callRecordInContext: Type.Enum(["auto", "elide", "full"], {
        default: "auto",
        description:
          "auto sends the model a written file once; elide does so even where that is charged; full sends it twice.",
      }),
    }),
    errorCheck: Type.Object({
      enabled: toggle("Report the errors that edit and write add, and start a language server at a file's first read."),
      deadlineMs: whole(1500, 0, 600_000, "How long a write waits for them. Later ones come with the next result."),
    }),
    servers: Type.Object({
      gopls: program("gopls"),
      "rust-analyzer": program("rust-analyzer"),
      jdtls: program("jdtls"),
      clangd: program("clangd"),
    }),
    localBundleBudget: Type.Object({
      maxSymbols: whole(5, 0, 1000, "Dependencies appended to a symbol read."),
      maxSourceLines: lines(160, "Lines of those dependencies."),
      maxBytes: bytes(16_384, "Bytes of those dependencies."),
    }),
    searchResultBudget: Type.Object({
      maxMatches: lines(100, "Matches in a grep, search or refs result that gives no limit."),
      maxVisibleLines: lines(300, "Source lines in that result."),
      maxBytes: bytes(32_768, "Bytes of source in that result."),
    }),
    renamePlanBudget: Type.Object({
      maxFiles: lines(50, "Files listed in a rename result. The rename itself is never cut."),
      maxRegions: lines(100, "Runs of changed lines listed in a rename result."),
      maxVisibleLines: lines(300, "Source lines in a rename result."),
      maxBytes: bytes(32_768, "Bytes of source in a rename result."),
    }),
  }),
  shellReducer: Type.Object({
    enabled: toggle("Shorten long bash output."),
    passthrough: Type.Object({
      maxLines: lines(80, "Output within this many lines, and the byte limit, is left alone.", 0),
      maxBytes: bytes(8192, "Output within this many bytes, and the line limit, is left alone.", 0),
    }),
    outputBudget: Type.Object({
      maxVisibleLines: lines(200, "Lines in shortened output."),
      maxVisibleBytes: bytes(16_384, "Bytes in shortened output."),
    }),
    qualityGate: Type.Object({
      minSavingsRatio: decimal(0.01, 0, 1, "The original is kept unless this share of it is saved."),
    }),
    reducers: Type.Object({
      generic: toggle("Head and tail of any other output."),
      testRunner: toggle("Vitest, Jest, node:test, mocha, AVA, pytest, go test, cargo test and CTest."),
      build: toggle("TypeScript, esbuild, Vite, Go, cargo, Maven, Gradle, gcc, clang and make."),
      packageManager: toggle("npm, pnpm and pip installs."),
      git: toggle("git diff and git log."),
      lint: toggle("ESLint, Biome, ruff and mypy."),
    }),
    evidence: Type.Object({
      ttlDays: whole(7, 0, 36_500, "Days for which raw output is kept; 0 keeps it for ever."),
      maxFileBytes: whole(134_217_728, 1, Number.MAX_SAFE_INTEGER, "Raw output kept for one command."),
      maxSessionBytes: whole(1_073_741_824, 1, Number.MAX_SAFE_INTEGER, "Raw output kept for one session."),
    }),
  }),
});

export type Settings = Static<typeof SCHEMA>;
export type Domain = keyof Settings;
export type FileToolsSettings = Settings["fileTools"];
export type ShellReducerSettings = Settings["shellReducer"];
