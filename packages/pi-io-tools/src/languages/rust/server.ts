import { dirname, join } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";
import { displayPath, isInside } from "pi-workbench-core/host";
import { oneLine } from "pi-workbench-core/host/text";
import { findUp } from "../../files/find-up.ts";
import { textOnDisk } from "../../files/layout.ts";
import { findProgram } from "../../lsp/programs.ts";
import type { Launch, Located, ServerSpec } from "../../lsp/spec.ts";
import { CARGO_CHECK, NO_DOWNLOADS, targetFolder, topManifests, watchLocks } from "./cargo.ts";

interface Status {
  health: "ok" | "warning" | "error";
  quiescent: boolean;
  message: string | null;
}

const STATUS = "experimental/serverStatus";
/** Offline, it cannot fetch what the standard library depends on. No name in a project leads there. */
const HARMLESS = "Failed to read Cargo metadata with dependencies for sysroot";
const RUST_ANALYZER = {
  name: "rust-analyzer",
  probe: ["--version"],
  env: NO_DOWNLOADS,
  install: "rustup component add rust-analyzer rust-src",
};
/** Files by which a project can name a program that runs as it is loaded, even with build scripts off. */
const NAMES_A_PROGRAM: Record<string, RegExp> = {
  ".cargo/config.toml": /rustc|wrapper|credential|codegen-backend|include|\[?env\b|\\[uU]/,
  ".cargo/config": /\S/,
  "rust-toolchain.toml": /path|\\[uU]/,
  "rust-toolchain": /path|\\[uU]|^\s*\//,
  "rust-analyzer.toml": /\S/,
  "rust-project.json": /\S/,
  ".rust-project.json": /\S/,
};

export const RUST_ANALYZER_SERVER: ServerSpec = {
  locate,
  runsProjectCode: true,
  isHeavy: true,
  rootMarkers: ["Cargo.lock", "Cargo.toml"],
  languageId: () => "rust",
  isSource: (path) => path.endsWith(".rs"),
  settings: (_root, _section, { options }) => options ?? null,
  ready: (events) => events.notified(STATUS, ({ quiescent }: Status) => quiescent),
  watchHealth(events, report) {
    events.listen(STATUS, ({ health, message }: Status) => {
      const complaints = (message ?? "").trim().split("\n\n");
      const serious = complaints.filter((complaint) => !complaint.startsWith(HARMLESS));
      const problem = `rust-analyzer has not loaded the whole project (${oneLine(serious.join(" "), 400)}). Make \`cargo check\` pass, with rust-src installed.`;
      report(health === "ok" || serious.length === 0 ? undefined : problem);
    });
  },
  refusesUnknownCode: true,
  diagnostics: "pull",
  projectCheck: CARGO_CHECK,
  configuration: /^(?:Cargo\.toml|rust-toolchain(?:\.toml)?)$/,
  installMarks: [],
  authority: (root, path) => displayPath(root, findUp(dirname(path), "Cargo.toml") ?? "no Cargo.toml"),
};

async function locate(launch: Launch): Promise<Located> {
  const { root, distrust } = launch;
  const manifests = topManifests(launch);
  const risk = distrust && fileThatNamesProgram(launch);
  if (risk) return { missing: `rust-analyzer would run what ${displayPath(root, risk)} names, and ${distrust}` };
  const found = await findProgram(RUST_ANALYZER, launch);
  if ("missing" in found) return found;
  const runsCode = { enable: !distrust };
  return {
    name: distrust ? `${found.name} (no build scripts or macros run: untrusted)` : found.name,
    command: [found.path],
    env: { ...NO_DOWNLOADS, CARGO_TARGET_DIR: targetFolder(launch, "server") },
    folders: manifests.map((path) => dirname(path)),
    problem:
      manifests.length === 0
        ? "The project has no Cargo.toml, so rust-analyzer cannot load it. Run `cargo init`."
        : undefined,
    options: {
      linkedProjects: manifests,
      cargo: { buildScripts: runsCode },
      procMacro: { ...runsCode, attributes: runsCode },
      checkOnSave: false,
      cachePriming: { enable: false },
    },
    cleanUp: watchLocks(manifests),
  };
}

function fileThatNamesProgram({ root, files }: Launch): string | undefined {
  const homes = files.filter((path) => path.endsWith("Cargo.toml")).flatMap((path) => foldersUpFrom(dirname(path)));
  return [...new Set([root, ...homes])]
    .filter((folder) => isInside(root, folder))
    .flatMap((folder) => Object.entries(NAMES_A_PROGRAM).map(([name, form]) => ({ path: join(folder, name), form })))
    .find(({ path, form }) => form.test(textOnDisk(path) ?? ""))?.path;
}
