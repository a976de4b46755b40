import { basename, join, relative } from "node:path";
import { commandIn, type VerificationCommand } from "../command.ts";
import { type Detector, has, type Place, textIn } from "./detector.ts";

const CONFIGURATION = [
  "pyproject.toml",
  "setup.cfg",
  "setup.py",
  "tox.ini",
  "requirements.txt",
  "requirements-dev.txt",
];
const TEST_FILE = /(?:^|\/)(?:test_[^/]*|[^/]*_test)\.py$/;
const ENVIRONMENTS = [".venv", "venv", "env", ".env"];

const ON_WINDOWS = process.platform === "win32";
const PYTHON = ON_WINDOWS ? "Scripts/python.exe" : "bin/python";
const PYTEST = ON_WINDOWS ? "Scripts/pytest.exe" : "bin/pytest";

export const pytest: Detector = {
  language: "python",
  markers: /^(?:pyproject\.toml|setup\.(?:py|cfg)|(?:pytest|tox)\.ini|requirements\.txt)$/,
  detect(place) {
    const { folder, parents } = place;
    // A list of requirements among the tests makes no project of them.
    if (parents.length > 0 && /^tests?$/.test(basename(folder))) return undefined;
    const configuration = ["pytest.ini", ...CONFIGURATION].map((name) => textIn(folder, name)).join("\n");
    // With nothing to collect, pytest fails.
    const hasTests = configuration.includes("python_files") || place.files().some((path) => TEST_FILE.test(path));
    if (!hasTests) return undefined;
    const isNamed = configuration.includes("pytest") || has(folder, "pytest.ini", "conftest.py", "tests/conftest.py");
    return { commands: [throughEnvironment(place)], isWeak: !isNamed };
  },
};

// An environment that already has pytest comes first, since uv and Poetry may install things and rewrite their lock.
function throughEnvironment({ folder, parents }: Place): VerificationCommand {
  const folders = [folder, ...parents];
  const environments = folders
    .flatMap((parent) => ENVIRONMENTS.map((name) => join(parent, name)))
    .filter((environment) => has(environment, PYTHON));
  const ready = environments.find((environment) => has(environment, PYTEST));
  const manager = folders.map(managerOf).find(Boolean);
  if (!ready && manager) return commandIn(folder, manager, "run", "pytest");

  const environment = ready ?? environments[0];
  if (!environment) return commandIn(folder, ON_WINDOWS ? "python" : "python3", "-m", "pytest");
  const python = join(environment, PYTHON);
  return { ...commandIn(folder, relative(folder, python), "-m", "pytest"), program: python };
}

function managerOf(folder: string): string | undefined {
  if (has(folder, "uv.lock")) return "uv";
  const usesPoetry = has(folder, "poetry.lock") || textIn(folder, "pyproject.toml").includes("[tool.poetry]");
  return usesPoetry ? "poetry" : undefined;
}
