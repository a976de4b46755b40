import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { needs, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, test } from "vitest";
import { failure } from "../harness.ts";
import { scene } from "../refactor/scene.ts";
import { conforms } from "./conformance.ts";

const RENAMED = {
  "with a BOM, CRLF and other scripts before the token": [
    '\uFEFFé = "😀"; § = 1\r\n__all__ = ["§"]\r\n',
    'from M0 import *\nimport M0\nprint(f"{§}", M0.§)\ndef f(foo): return foo\n',
    "from M0 import § as other\n",
  ],
  "apart from shadows, members and mentions": [
    '§ = 1\ndef f(foo): return foo\nclass A:\n    foo = 2\nprint(§, A.foo, "a foo")  # foo\n',
  ],
  "through aliases and re-exports": ["def §(): ...\n", "from M0 import §\n", "from M1 import § as other\nother()\n"],
  "quoted annotations": ['class §: ...\ndef f(x: "§"): ...\n'],
  "with overrides and implementers": [
    "class A:\n    def §(self): ...\n",
    "from M0 import A\nclass B(A):\n    def §(self): super().§()\nclass C(A): ...\nclass D(C):\n    def §(self): ...\nclass E:\n    def foo(self): ...\nD().§(); E().foo()\n",
  ],
  "an override, from below": [
    "from M1 import A\nclass B(A):\n    def §(self): ...\n",
    "class A:\n    def §(self): ...\n",
  ],
  "mixins that meet in a third file": [
    "class A:\n    def §(self): ...\nclass B:\n    def §(self): ...\n",
    "from M0 import A, B\nclass C(A, B): ...\n",
  ],
  "Protocol implementers": [
    "class A:\n    def §(self) -> int: return 1\n",
    "from typing import Protocol\nclass P(Protocol):\n    def §(self) -> int: ...\ndef f(p: P): p.§()\n",
  ],
  "parameters of overrides, and keyword arguments": [
    "class A:\n    def m(self, §): return §\nclass B(A):\n    def m(self, §=1): return §\n    def n(self, foo): ...\nB().m(§=2); A().m(§=1); B().n(foo=1)\n",
  ],
  "dataclass fields": ["from dataclasses import dataclass\n@dataclass\nclass A:\n    §: int\nA(§=1).§\n"],
  "attributes set in a subclass": [
    "class A:\n    def __init__(self): self.§ = 1\nclass B(A):\n    def m(self): self.§ = 2\n",
  ],
  "a property and its setter": [
    "class A:\n    @property\n    def §(self): return 1\n    @§.setter\n    def §(self, v): ...\nA().§ = 2\n",
  ],
};
const BLOCKED = {
  "a use that the server cannot place": [["class A:\n    def §(self): ...\ndef f(x): x.foo()\n"], /no definition\n3:/],
  "a lookup by its name": [['class A:\n    def §(self): ...\ngetattr(A(), "foo")\n'], /looked up at run time\n3:/],
  "keywords passed on": [["def f(§): ...\ndef g(**kw): f(**kw)\ng(foo=1)\n"], /Collision|unresolved/],
  "a dictionary of keywords": [['def f(§): ...\nf(**{"foo": 1})\n'], /looked up/],
  "an unknown base class": [
    ["from missing import Base\nclass A(Base):\n    def §(self): ...\n"],
    /Base, which cannot be resolved/,
  ],
  "a clash in scope": [["§ = 1\ndef bar(): ...\n"], /already declared[\s\S]*\n2:/],
  "capture of another name": [["bar = 1\ndef f():\n    § = 2\n    return foo + bar\n"], /Collision[\s\S]*\n4:/],
  "capture by another name": [["§ = 1\ndef f(bar):\n    return foo\n"], /capture them\n2:/],
  "an existing member": [
    ["class A:\n    def bar(self): ...\nclass B(A):\n    def §(self): ...\n"],
    /Collision[\s\S]*\n2:/,
  ],
  "locals()": [['def f():\n    § = 1\n    return "{foo}".format(**locals())\n'], /passes locals/],
  "a fixture": [["import pytest\n@pytest.fixture\ndef §(): ...\n"], /pytest finds/],
};

const modules = (texts) => Object.fromEntries(texts.map((text, number) => [`M${number}.py`, text]));
const tools = conforms({
  // Pyright takes seconds to start.
  sharesProject: true,
  sample: { "a.py": "def shout(text): ...\ndef greet():\n    shout(1)\nclass Box:\n    def open(self): ...\n" },
  badNames: [
    ["1x", /not a valid identifier/],
    ["lambda", /keyword/],
    ["__shout", /two underscores/],
  ],
  renamed: Object.entries(RENAMED).map(([title, texts]) => [title, modules(texts)]),
  blocked: Object.entries(BLOCKED).map(([title, [texts, reason]]) => [title, modules(texts), reason]),
});

test("blocks an override of the standard library, and a clash with it", async () => {
  tools.put({
    "t.py": "import threading\nclass T(threading.Thread):\n    def run(self): ...\n    def mine(self): ...\n",
  });
  const rename = (line, name, newName) => failure(tools.rename({ path: "t.py", line, name, newName, apply: true }));
  expect(await rename(3, "run", "go")).toMatch(/declared outside the project/);
  expect(await rename(4, "mine", "start")).toMatch(/Collision/);
});

test("leaves alone a module that has its first name", async () => {
  tools.put({ "same.py": "same = 1\n", "user.py": "from same import same\n" });
  await tools.rename({ path: "same.py", line: 1, name: "same", newName: "other", apply: true });
  expect(tools.text("user.py")).toBe("from same import other\n");
});

test("sees a new module at once, in a dot-directory too", async () => {
  tools.put({ "fresh.py": "def newest(): ...\n", ".tools/use.py": "from fresh import newest\nnewest()\n" });
  expect(await tools.refs({ name: "newest", path: "fresh.py", line: 1 })).toMatch(
    /3 binding-proven[\s\S]*Provider: Pyright [\d.]+\..*\nClosure: complete/,
  );
});

test("the very first request finds all of many references", async () => {
  const users = Array.from({ length: 150 }, (_, index) => [`u${index}.py`, "import lib\nlib.foo()\n"]);
  const { tools: cold, cursor } = scene({ "lib.py": "def §(): ...\n", ...Object.fromEntries(users) });
  expect(await cold.refs(cursor).finally(cold.stop)).toMatch(/151 binding-proven, 0 name match, 0 unresolved/);
});

describe("with a virtual environment", needs("python3"), () => {
  test("its packages resolve, and count as outside the project", async () => {
    const { tools: project, apply } = scene({ "a.py": "from dep import Base\nclass A(Base):\n    def §(self): ...\n" });
    execFileSync("python3", ["-m", "venv", "--without-pip", ".venv"], { cwd: project.cwd });
    const packages = execFileSync(
      join(project.cwd, ".venv/bin/python"),
      ["-c", "import site; print(site.getsitepackages()[0])"],
      { encoding: "utf8" },
    );
    writeFiles(packages.trim(), { "dep.py": "class Base:\n    def foo(self): ...\n" });
    expect(await failure(apply())).toMatch(/\.venv\/bin\/python[\s\S]*outside the project, in \.venv.*dep\.py/);
  });
});
