import type { Files } from "../testkit/index.ts";
import { manyFiles, type Tool, times } from "./scenario.ts";

const modules = (count: number, source: (n: number) => string): Files => ({
  "shop/__init__.py": "",
  "ruff.toml": 'lint.select = ["E4", "E7", "E9", "F"]\n',
  ...manyFiles(count, (n) => [`shop/part${n}.py`, source(n)]),
});

const paths = (count: number): string[] => times(count, (n) => `shop/part${n}.py`);

const LINTS = "import os\n\n\ndef total(items):\n    unused_total = 0\n    return items\n";
const UNDEFINED = "def tax():\n    return standard_rate\n";
const RUFF_FAULTS = modules(24, (n) => (n === 13 ? UNDEFINED : LINTS));
const RUFF_FACTS = [...paths(24), "F401", "imported but unused", "F841", "F821", "standard_rate", "shop/part13.py:2:"];
const UNCLOSED = "def total(items:\n    return 1\n";

const TYPE_ERRORS = `def total(prices: list[int]) -> int:
    return "107"


def label(name: str | None) -> str:
    return name.upper()
`;
const OVERLOAD = 'sum(["a"], start="b")\nrange("9")\n';
const MYPY_FAULTS = modules(45, (n) => (n === 13 ? OVERLOAD : TYPE_ERRORS));
const MYPY_FACTS = [...paths(45), "Incompatible return value type", "[union-attr]", "No overload variant"];

const REQUIREMENTS =
  "celery==5.4.0\nflask==3.0.3\nhttpx==0.27.2\njsonschema==4.23.0\nrequests==2.32.3\ntyper==0.12.5\n";
const INSTALL = ".venv/bin/pip install -r requirements.txt";
const FRESH_INSTALL = `python3 -m venv .venv && ${INSTALL}`;

const NATIVE_PACKAGE = {
  "addon/setup.py":
    'from setuptools import Extension, setup\nsetup(name="addon", version="1.0", packages=["addon"], ext_modules=[Extension("fast", ["fast.c"])])\n',
  "addon/pyproject.toml": '[build-system]\nrequires = ["setuptools"]\n',
  "addon/fast.c": '#include "ledger.h"\n',
  ...manyFiles(60, (n) => [`addon/addon/part${n}.py`, ""]),
};

export const PYTHON: Tool[] = [
  {
    name: "ruff",
    versionCommand: "ruff --version",
    scenarios: [
      { name: "failing", files: RUFF_FAULTS, command: "ruff check", facts: RUFF_FACTS },
      { name: "concise", files: RUFF_FAULTS, command: "ruff check --output-format=concise", facts: RUFF_FACTS },
      {
        name: "overflowing",
        files: modules(30, () => times(12, (k) => `price${k} = base_price_${k}\n`).join("")),
        command: "ruff check",
        facts: [...paths(30), "Undefined name `base_price_0`", "Found 360 errors"],
      },
      {
        name: "syntax-error",
        files: modules(24, (n) => (n === 20 ? UNCLOSED : LINTS)),
        command: "ruff check",
        facts: ["shop/part20.py:", "invalid-syntax", "F401"],
      },
    ],
  },
  {
    name: "mypy",
    versionCommand: "mypy --version",
    scenarios: [
      { name: "failing", files: MYPY_FAULTS, command: "mypy shop", facts: MYPY_FACTS },
      { name: "pretty", files: MYPY_FAULTS, command: "COLUMNS=160 mypy --pretty shop", facts: MYPY_FACTS },
      {
        name: "overflowing",
        files: modules(30, () => times(14, (k) => `def price${k}(item):\n    return item\n`).join("")),
        command: "mypy --strict shop",
        facts: [...paths(30), "[no-untyped-def]", "Found 420 errors in 30 files"],
      },
      { name: "syntax-error", files: modules(1, () => UNCLOSED), command: "mypy shop", facts: ["shop/part0.py:"] },
    ],
  },
  {
    name: "pip",
    env: { PYTHONPATH: undefined },
    versionCommand: "python3 -m pip --version",
    colourless: true,
    scenarios: [
      {
        name: "passing",
        files: { "requirements.txt": REQUIREMENTS },
        command: FRESH_INSTALL,
        facts: ["Successfully installed", "flask-3.0.3"],
      },
      {
        name: "already-satisfied",
        files: { "requirements.txt": REQUIREMENTS },
        command: `${FRESH_INSTALL} --quiet && ${INSTALL} && ${INSTALL} werkzeug==3.0.6`,
        facts: ["Successfully installed werkzeug-3.0.6"],
      },
      {
        name: "conflict",
        files: { "requirements.txt": `${REQUIREMENTS}werkzeug==2.0.3\n` },
        command: FRESH_INSTALL,
        facts: ["conflicting dependencies", "werkzeug==2.0.3", "flask 3.0.3 depends on Werkzeug>=3.0.0"],
      },
      {
        name: "missing-version",
        files: { "requirements.txt": `${REQUIREMENTS}setuptools==999.0\n` },
        command: FRESH_INSTALL,
        facts: ["No matching distribution found for setuptools==999.0"],
      },
      {
        name: "build-failure",
        files: { ...NATIVE_PACKAGE, "requirements.txt": `${REQUIREMENTS}./addon\n` },
        command: FRESH_INSTALL,
        facts: ["fast.c:1:", "ledger.h: No such file or directory", "Failed building wheel for addon"],
      },
    ],
  },
];
