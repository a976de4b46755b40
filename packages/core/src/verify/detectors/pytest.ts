import { basename, join, posix, relative } from "node:path";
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
const MARKERS = /^(?:pyproject\.toml|setup\.(?:py|cfg)|(?:pytest|tox)\.ini|requirements\.txt)$/;
const TEST_FOLDER = /^tests?$/;
const TEST_FILE = /(?:^|\/)(?:test_[^/]*|[^/]*_test)\.py$/;
const ENVIRONMENTS = [".venv", "venv", "env", ".env"];

const ON_WINDOWS = process.platform === "win32";
const PYTHON = ON_WINDOWS ? "Scripts/python.exe" : "bin/python";
const PYTEST = ON_WINDOWS ? "Scripts/pytest.exe" : "bin/pytest";

export const pytest: Detector = {
  language: "python",
  markers: MARKERS,
  detect(place) {
    const { folder, parents } = place;
    // A list of requirements among the tests makes no project of them.
    if (parents.length > 0 && TEST_FOLDER.test(basename(folder))) return undefined;
    const configuration = ["pytest.ini", ...CONFIGURATION].map((name) => textIn(folder, name)).join("\n");
    const isNamed = configuration.includes("pytest") || has(folder, "pytest.ini", "conftest.py", "tests/conftest.py");
    const tests = isNamed || configuration.trim() ? testsIn(place.files()) : testsOutsideProjects(place.files());
    // With nothing to collect, pytest fails.
    const hasTests = configuration.includes("python_files") || tests.length > 0;
    if (!hasTests) return undefined;
    return { commands: [throughEnvironment(place)], isWeak: !isNamed };
  },
};

function testsIn(files: string[]): string[] {
  return files.filter((path) => TEST_FILE.test(path));
}

// A folder that only holds projects is none itself: their tests need their own environments.
function testsOutsideProjects(files: string[]): string[] {
  const inner = files
    .filter((path) => MARKERS.test(posix.basename(path)))
    .map(posix.dirname)
    .filter((folder) => !TEST_FOLDER.test(posix.basename(folder)));
  return testsIn(files).filter((path) => !inner.some((folder) => path.startsWith(`${folder}/`)));
}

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
