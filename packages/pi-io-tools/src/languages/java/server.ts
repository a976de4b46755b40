import { existsSync, realpathSync, rmSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { displayPath } from "pi-workbench-core/host";
import { makeScratch, removeIfKilled } from "pi-workbench-core/scratch";
import { findUp } from "../../files/find-up.ts";
import { textOnDisk } from "../../files/layout.ts";
import { cacheFor } from "../../lsp/cache.ts";
import { findProgram } from "../../lsp/programs.ts";
import type { Launch, Located, ServerSpec } from "../../lsp/spec.ts";

interface Status {
  type: string;
  message: string;
}

const STATUS = "language/status";
const JDTLS = {
  name: "jdtls",
  install: process.platform === "darwin" ? "brew install jdtls" : "conda install -c conda-forge jdtls",
};
const BUILD_FILES = ["pom.xml", "build.gradle", "build.gradle.kts"];
const NOT_LOADED = "jdtls could not load the project's build. Make `mvn test-compile` or `gradle testClasses` pass.";

export const JDTLS_SERVER: ServerSpec = {
  locate,
  runsProjectCode: true,
  isHeavy: true,
  rootMarkers: ["settings.gradle", "settings.gradle.kts", ...BUILD_FILES],
  languageId: () => "java",
  isSource: (path) => path.endsWith(".java"),
  settings: () => null,
  ready: (events) => events.notified(STATUS, ({ type }: Status) => type === "ServiceReady"),
  watchHealth(events, report) {
    // It calls itself ready all the same, and then finds no references.
    events.listen(STATUS, ({ type, message }: Status) => {
      if (type === "ProjectStatus" || type === "Error") report(message === "OK" ? undefined : NOT_LOADED);
    });
  },
  asksInsideNames: true,
  diagnostics: "push",
  recheck: (events, uri, signal) =>
    events.request(
      "workspace/executeCommand",
      { command: "java.project.refreshDiagnostics", arguments: [uri, "thisFile", false, false] },
      signal,
    ),
  configuration: /^(?:pom\.xml|(?:build|settings)\.gradle(?:\.kts)?)$/,
  installMarks: [],
  authority: (root, path) => displayPath(root, findUp(dirname(path), ...BUILD_FILES) ?? "no build file"),
};

async function locate(launch: Launch): Promise<Located> {
  const found = await findProgram(JDTLS, launch);
  if ("missing" in found) return found;
  const { cacheKey, files, distrust } = launch;
  const hasBuild = files.some((path) => BUILD_FILES.includes(basename(path)));
  // Two servers cannot share this folder, so each gets its own.
  const data = await makeScratch("pi-io-tools", "jdtls-");
  const callOff = removeIfKilled(data);
  const gradleCache = cacheFor("gradle", cacheKey);
  const jvmFlags = [
    // The optimising compiler costs more at the start than it ever gives back.
    "-XX:TieredStopAtLevel=1",
    "-Xms256m",
    `-Djdt.core.sharedIndexLocation=${cacheFor("jdtls", "indexes of libraries")}`,
    // With only the argument below, Gradle still writes `.gradle` into the project.
    `-Dorg.gradle.projectcachedir=${gradleCache}`,
    "-Djava.import.generatesMetadataFilesAtProjectRoot=false",
  ];
  const java = {
    configuration: { detectJdksAtStart: hasBuild },
    autobuild: { enabled: false },
    import: {
      maven: { enabled: !distrust },
      gradle: { enabled: !distrust, arguments: [`--project-cache-dir=${gradleCache}`] },
      exclusions: distrust ? ["**"] : undefined,
    },
    project: { sourcePaths: hasBuild && !distrust ? undefined : sourceRoots(launch) },
  };
  return {
    name: found.name,
    command: [found.path, ...jvmFlags.map((flag) => `--jvm-arg=${flag}`), "-data", data],
    env: condaEnvironment(found.path),
    options: { settings: { java }, extendedClientCapabilities: { classFileContentsSupport: true } },
    problem:
      hasBuild && distrust
        ? `jdtls has not loaded the build, whose plugins it would run, because ${distrust}`
        : undefined,
    cleanUp() {
      rmSync(data, { recursive: true, force: true });
      callOff();
    },
  };
}

/** With no build to tell them: the folders that the packages of the sources start from. */
function sourceRoots({ root, files }: Launch): string[] {
  const oneInEachFolder = new Map(files.filter(JDTLS_SERVER.isSource).map((path) => [dirname(path), path]));
  const roots = [...oneInEachFolder].map(([folder, path]) => {
    const parts = /^\W*package\s+([\w.]+)/m.exec(textOnDisk(path) ?? "")?.[1]?.split(".") ?? [];
    return relative(root, join(folder, ...parts.map(() => "..")));
  });
  return [...new Set(roots)].filter((folder) => !folder.startsWith(".."));
}

/** conda-forge's launcher expects its environment to be active. */
function condaEnvironment(program: string): NodeJS.ProcessEnv | undefined {
  const prefix = dirname(dirname(realpathSync.native(program)));
  return existsSync(join(prefix, "conda-meta"))
    ? { CONDA_PREFIX: prefix, JAVA_HOME: join(prefix, "lib", "jvm") }
    : undefined;
}
