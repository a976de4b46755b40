// Installs dependencies when they are missing or out of date. Plain JavaScript, because it must run on Node 20.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const PROGRESS_MS = 5000;
const root = fileURLToPath(new URL("..", import.meta.url));
const bundledNode = join(root, "node_modules/node/bin", process.platform === "win32" ? "node.exe" : "node");

function lockedPackages(file) {
  return JSON.parse(readFileSync(join(root, file), "utf8")).packages;
}

function isInstalled() {
  if (!existsSync(join(root, "node_modules/.package-lock.json"))) return false;
  const installed = lockedPackages("node_modules/.package-lock.json");
  return Object.entries(lockedPackages("package-lock.json")).every(
    ([path, { optional, version }]) =>
      optional || !path.includes("node_modules/") || (installed[path] && installed[path].version === version),
  );
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Says every few seconds how many packages have arrived. npm's own spinner tells nothing, and needs a terminal. */
function showProgress() {
  const wanted = Object.entries(lockedPackages("package-lock.json"))
    .filter(([path, { optional }]) => path.includes("node_modules/") && !optional)
    .map(([path]) => join(root, path, "package.json"));
  const start = Date.now();
  return setInterval(() => {
    const count = wanted.filter((manifest) => existsSync(manifest)).length;
    const step = count < wanted.length ? `${count} of ${wanted.length} packages` : "Unpacking the last, and Node 24";
    console.error(`  ${step} (${Math.round((Date.now() - start) / 1000)} s)`);
  }, PROGRESS_MS);
}

if (!isInstalled()) {
  console.error("Installing Pi, Node 24 and the other dependencies into node_modules. This happens once.");
  const npm = process.env.npm_execpath ?? fail("Run this through an npm script, such as `npm start`.");
  const flags = ["--include=dev", "--loglevel=error", "--no-progress", "--no-audit", "--no-fund"];
  const progress = showProgress();
  // npm's output goes to standard error, so that `npm start -- -p …` prints only what Pi prints.
  const installer = spawn(process.execPath, [npm, "ci", ...flags], {
    cwd: root,
    stdio: ["ignore", 2, 2],
    // `npm test -w <package>` must still install every workspace.
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_config_workspace/i.test(name))),
  });
  const [status] = await once(installer, "exit");
  clearInterval(progress);
  if (status !== 0) fail("npm ci failed. Fix the error above and run the command again.");
}

const [major, minor] = process.versions.node.split(".").map(Number);
if (!existsSync(bundledNode) && (major < 22 || (major === 22 && minor < 19))) {
  fail(
    `Pi needs Node 22.19 or later, and this is ${process.version}. The \`node\` package supplies one, but its install ` +
      "script did not run. Run `npm rebuild node --ignore-scripts=false`, or use a newer Node.",
  );
}
