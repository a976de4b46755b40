// A TypeScript monorepo. Its packages publish their sources and tests, but not the workspace around them.
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import {
  commitFiles,
  installPinned,
  makeOnce,
  npmInstall,
  REPO_ROOT,
  testRepo,
  writeFiles,
} from "../../testkit/index.ts";
import { type CompilerError, failureOf, shell, type TypedProject } from "./project.ts";

const VERSION = "5.17.19";
const PACKAGES = [
  "query-core",
  "query-persist-client-core",
  "query-sync-storage-persister",
  "query-async-storage-persister",
  "react-query",
  "react-query-persist-client",
];
const DEPENDENCIES = [
  "react@18.2.0",
  "react-dom@18.2.0",
  "react-error-boundary@4.0.12",
  "@types/react@18.2.45",
  "@types/react-dom@18.2.18",
  "@types/node@18.19.3",
  "@testing-library/react@14.1.2",
  "@testing-library/jest-dom@6.1.5",
  "jsdom@23.0.1",
  "vitest@1.6.1",
];

const COMPILER_OPTIONS = {
  strict: true,
  noUncheckedIndexedAccess: true,
  target: "es2020",
  module: "preserve",
  jsx: "react",
  noEmit: true,
  skipLibCheck: true,
  types: ["node", "@testing-library/jest-dom/vitest"],
};

// React's tests take minutes, and are only type-checked. The others sleep, and so fail now and then on a busy machine.
const TEST_OPTIONS = { environment: "jsdom", include: ["packages/query-*/**/*.test.*"], retry: 4 };

function addPackage(cwd: string, published: string, name: string): void {
  const folder = join(cwd, "packages", name);
  cpSync(join(published, name, "src"), join(folder, "src"), { recursive: true });
  const { dependencies } = JSON.parse(readFileSync(join(published, name, "package.json"), "utf8"));
  const manifest = { name: `@tanstack/${name}`, version: VERSION, type: "module", exports: "./src/index.ts" };
  writeFiles(folder, {
    "package.json": JSON.stringify({ ...manifest, dependencies }, null, 2),
    "tsconfig.json": JSON.stringify({ extends: "../../tsconfig.json", include: ["src"] }),
  });
  symlinkSync(`../../packages/${name}`, join(cwd, "node_modules/@tanstack", name));
}

function installPublished(): string {
  const specs = PACKAGES.map((name) => `@tanstack/${name}@${VERSION}`);
  const folder = makeOnce(`tanstack-query@${VERSION}`, (staging) =>
    npmInstall(staging, "--legacy-peer-deps", ...specs),
  );
  return join(folder, "node_modules");
}

function createWorkspace(): string {
  const published = join(installPublished(), "@tanstack");
  const modules = installPinned(...DEPENDENCIES);
  const cwd = testRepo();
  for (const folder of ["@tanstack", ".bin"]) mkdirSync(join(cwd, "node_modules", folder), { recursive: true });
  for (const name of readdirSync(modules).filter((name) => !name.startsWith("."))) {
    symlinkSync(join(modules, name), join(cwd, "node_modules", name));
  }
  symlinkSync(join(modules, ".bin/vitest"), join(cwd, "node_modules/.bin/vitest"));
  symlinkSync(join(REPO_ROOT, "node_modules/.bin/tsc"), join(cwd, "node_modules/.bin/tsc"));
  for (const name of PACKAGES) addPackage(cwd, published, name);
  commitFiles(cwd, {
    ".gitignore": "node_modules/\n",
    "package.json": JSON.stringify({ private: true, type: "module", workspaces: ["packages/*"] }),
    "tsconfig.json": JSON.stringify({ compilerOptions: COMPILER_OPTIONS, include: ["packages"] }),
    "vitest.config.js": `export default ${JSON.stringify({ test: TEST_OPTIONS })};\n`,
  });
  return cwd;
}

export function tanstackQuery(): TypedProject {
  const cwd = createWorkspace();
  const typeErrors = async (): Promise<CompilerError[]> => {
    const { output } = await shell(cwd, "node_modules/.bin/tsc --pretty false");
    const matches = [...output.matchAll(/^(.*)\(\d+,\d+\): error (TS\d+): (.*)/gm)];
    return matches.map(([, path = "", code = "", message = ""]) => ({ path, code, message }));
  };
  return {
    title: `TanStack Query ${VERSION}`,
    cwd,
    sources: ["packages/*.ts", "packages/*.tsx"],
    compiler: "tsc",
    typeErrors,
    problems: async () => [
      ...(await typeErrors()).map(({ code }) => code),
      ...(await failureOf(cwd, "node_modules/.bin/vitest run --reporter=dot --silent", /Tests +\d+ passed/)),
    ],
  };
}
