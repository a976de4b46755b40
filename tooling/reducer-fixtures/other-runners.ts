// Runs in which most of the output is not a known tool's own.
import { manyFiles, type Tool, times } from "./scenario.ts";

export const OTHER_RUNNERS: Tool[] = [
  {
    name: "pytest-own-output",
    versionCommand: "/usr/bin/python3 -m pytest --version",
    colourFlag: "--color=yes",
    scenarios: [
      {
        name: "debug-lines",
        files: {
          "test_cart.py": `def test_total():\n    for n in range(155):\n        print(f"row {n} holds the total of one order after tax and discounts")\n    assert 107 == 108\n`,
        },
        command: "/usr/bin/python3 -m pytest {colour} -s",
        facts: [...times(155, (n) => `row ${n} holds`), "assert 107 == 108"],
      },
      {
        name: "coverage",
        files: {
          ...manyFiles(220, (n) => [
            `shop/part${n}.py`,
            n === 130 ? "A = 1\nB = 2\ndef f():\n    return A\n" : "A = 1\n",
          ]),
          "test_all.py": `def test_imports():\n    for n in range(220):\n        __import__(f"shop.part{n}")\n`,
        },
        command: "/usr/bin/python3 -m pytest {colour} --cov=shop",
        facts: ["shop/part130.py", "75%", "TOTAL", "1 passed"],
      },
    ],
  },
];
