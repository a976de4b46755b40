// Installs dependencies when they are missing or out of date. Plain JavaScript, because it must run on Node 20.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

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

if (!isInstalled()) {
  console.error("Installing dependencies with npm ci…");
  const npm = process.env.npm_execpath ?? fail("Run this through an npm script, such as `npm start`.");
  // npm's output goes to standard error, so that `npm start -- -p …` prints only what Pi prints.
  const { status } = spawnSync(process.execPath, [npm, "ci", "--include=dev", "--loglevel=error"], {
    cwd: root,
    stdio: ["ignore", 2, 2],
    // `npm test -w <package>` must still install every workspace.
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_config_workspace/i.test(name))),
  });
  if (status !== 0) fail("npm ci failed. Fix the error above and run the command again.");
}

const [major, minor] = process.versions.node.split(".").map(Number);
if (!existsSync(bundledNode) && (major < 22 || (major === 22 && minor < 19))) {
  fail(
    `Pi needs Node 22.19 or later, and this is ${process.version}. The \`node\` package supplies one, but its install ` +
      "script did not run. Run `npm rebuild node --ignore-scripts=false`, or use a newer Node.",
  );
}
