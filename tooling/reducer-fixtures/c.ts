import type { Files } from "../testkit/index.ts";
import { manyFiles, type Scenario, type Tool, times } from "./scenario.ts";

const warning = (n: number): string =>
  `int count${n}(int size, unsigned limit) {\n  int unused_total;\n  return size < limit;\n}\n`;

const ERRORS: Record<number, string> = {
  7: '#include "cart.h"\nint total(struct cart *cart) {\n  return cart->weight;\n}\n',
  19: "int tax(void) {\n  return standard_rate;\n}\n",
  26: '#include "ledger.h"\n',
};

const ERROR_FACTS = [
  ...["src/part7.c:3:", "no member named", "weight"],
  ...["src/part19.c:2:", "standard_rate", "src/part26.c:1:", "ledger.h"],
];

const sources = (count: number, source: (n: number) => string): Files => ({
  ...manyFiles(count, (n) => [`src/part${n}.c`, source(n)]),
  "src/cart.h": "struct cart { int size; };\n",
  "src/main.c": "int main(void) { return 0; }\n",
});

const WARNINGS = sources(36, warning);
const BROKEN = sources(36, (n) => ERRORS[n] ?? warning(n));
const UNLINKED = { ...WARNINGS, "src/main.c": "int ledger_open(void);\nint main(void) { return ledger_open(); }\n" };

const TEMPLATES = `#include <algorithm>
#include <iostream>
#include <vector>
struct Item { int price; };
int main() {
  std::vector<Item> items(2);
  std::sort(items.begin(), items.end());
  std::cout << items[0];
}
`;

function compiler(name: string, c: string, cpp: string): Tool {
  const compile = `${c} {colour} -Wall -Wextra src/*.c -o shop`;
  const undeclared = times(8, (k) => `int price${k}(void) { return base_price_${k}; }\n`).join("");
  return {
    name,
    versionCommand: `${c} --version`,
    colourFlag: "-fdiagnostics-color=always",
    scenarios: [
      { name: "passing", files: WARNINGS, command: compile, facts: ["unused variable", "-Wsign-compare"] },
      { name: "failing", files: BROKEN, command: compile, facts: ERROR_FACTS },
      { name: "link-error", files: UNLINKED, command: compile, facts: ["undefined reference to `ledger_open'"] },
      {
        name: "overflowing",
        files: sources(30, () => undeclared),
        command: compile,
        facts: [...times(30, (n) => `src/part${n}.c`), "base_price_0", "undeclared"],
      },
      {
        name: "templates",
        files: { "src/main.cpp": TEMPLATES },
        command: `${cpp} {colour} -std=c++17 -c src/main.cpp`,
        facts: ["src/main.cpp:7:", "src/main.cpp:8:", "Item"],
      },
    ],
  };
}

const FLAGS = "-O0 -g -Wall -Wextra -Isrc -DSHOP_VERSION=3 -D_POSIX_C_SOURCE=200809L -fno-strict-aliasing -std=c11";

const MAKEFILES = {
  Makefile: "all:\n\t$(MAKE) -C src\n",
  "src/Makefile": `CFLAGS = ${FLAGS} $(COLOUR)\nshop: $(patsubst %.c,%.o,$(wildcard *.c))\n\t$(CC) $^ -o $@\n`,
};

const CMAKE_START = "cmake_minimum_required(VERSION 3.16)\nproject(shop C)\n";
const CMAKE_BUILD = `${CMAKE_START}file(GLOB sources src/*.c)\nadd_executable(shop \${sources})\ntarget_compile_options(shop PRIVATE -Wall -Wextra)\n`;

const MAKE: Scenario[] = [
  {
    name: "passing",
    files: { ...sources(80, (n) => `int count${n};\n`), ...MAKEFILES },
    command: "make {colour}",
    facts: [],
  },
  {
    name: "failing",
    files: { ...BROKEN, ...MAKEFILES },
    command: "make {colour} --keep-going --jobs=2",
    facts: [...ERROR_FACTS.map((fact) => fact.replace("src/", "")), "part7.o] Error 1"],
  },
  {
    name: "missing-rule",
    files: { ...WARNINGS, ...MAKEFILES, Makefile: "all: program manual.pdf\nprogram:\n\t$(MAKE) -C src\n" },
    command: "make {colour}",
    facts: ["No rule to make target 'manual.pdf'"],
  },
  {
    name: "cmake",
    files: { ...BROKEN, "CMakeLists.txt": CMAKE_BUILD },
    command: "cmake -B build && cmake --build build -- --keep-going",
    facts: ERROR_FACTS,
  },
];

const CHECKS = `#include <assert.h>
#include <stdio.h>
#include <string.h>
int main(int count, char **arguments) {
  const char *name = arguments[1];
  if (!strcmp(name, "adds_tax")) return puts("total is 107, want 108"), 1;
  if (!strcmp(name, "reads_price")) assert(count == 3);
  if (!strcmp(name, "frees_cart")) *(volatile int *)0 = 1;
  if (!strncmp(name, "order_", 6)) return puts("cannot open the orders database"), 1;
  while (!strcmp(name, "drains_queue"));
  return 0;
}
`;

const ITEMS = times(90, (n) => `keeps_item_${n}`);
const FAILURES = ["adds_tax", "reads_price", "frees_cart", "drains_queue"];
const ORDERS = times(50, (n) => `order_${n}_loads`);
const CTEST = "cmake -B build && cmake --build build && ctest --test-dir build --timeout 2";

const suite = (names: string[], checks = CHECKS): Files => ({
  "checks.c": checks,
  "CMakeLists.txt": `${CMAKE_START}enable_testing()\nadd_executable(checks checks.c)\n${names.map((name) => `add_test(NAME ${name} COMMAND checks ${name})\n`).join("")}`,
});

const GOOGLE_TEST = {
  "CMakeLists.txt":
    "cmake_minimum_required(VERSION 3.16)\nproject(shop CXX)\nenable_testing()\nfind_package(GTest REQUIRED)\nadd_executable(checks checks.cpp)\ntarget_link_libraries(checks GTest::gtest_main)\nadd_test(NAME cart COMMAND checks)\n",
  "checks.cpp": `#include <gtest/gtest.h>\nTEST(Cart, AddsTax) { EXPECT_EQ(100 + 7, 108); }\n${times(150, (n) => `TEST(Cart, KeepsItem${n}) {}\n`).join("")}`,
};

export const C: Tool[] = [
  compiler("gcc", "gcc", "g++"),
  compiler("clang", "clang-19", "clang++-19"),
  { name: "make", versionCommand: "make --version", colourFlag: "COLOUR=-fdiagnostics-color=always", scenarios: MAKE },
  {
    name: "ctest",
    versionCommand: "ctest --version",
    colourless: true,
    scenarios: [
      { name: "passing", files: suite(ITEMS), command: CTEST, facts: ["100% tests passed"] },
      {
        name: "failing",
        files: suite([...FAILURES, ...ITEMS]),
        command: `${CTEST} --output-on-failure`,
        facts: [...FAILURES, "total is 107, want 108", "checks.c:7", "count == 3", "SEGFAULT", "Timeout"],
      },
      {
        name: "without-output",
        files: suite([...ITEMS, ...FAILURES]),
        command: `${CTEST} --parallel 2`,
        facts: [...FAILURES, "4 tests failed out of 94"],
      },
      {
        name: "identical-failures",
        files: suite([...ITEMS, ...ORDERS]),
        command: `${CTEST} --output-on-failure`,
        facts: [...ORDERS, "cannot open the orders database"],
      },
      {
        name: "build-failure",
        files: suite(
          times(20, (n) => `keeps_item_${n}`),
          "int main(void) { return standard_rate; }\n",
        ),
        command: "cmake -B build && cmake --build build; ctest --test-dir build",
        facts: ["checks.c:1:", "standard_rate", "Not Run", "20 tests failed out of 20"],
      },
      {
        name: "google-test",
        files: GOOGLE_TEST,
        command: `${CTEST} --output-on-failure`,
        facts: ["Cart.AddsTax", "checks.cpp:2", "Which is: 107"],
      },
    ],
  },
];
