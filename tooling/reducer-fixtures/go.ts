import type { Files } from "../testkit/index.ts";
import { manyFiles, type Tool, times } from "./scenario.ts";

const MODULE = { "go.mod": "module shop\n\ngo 1.21\n" };
const REASON = "total is 107, want 108";

const passing = (n: number): string => `func TestItem${n}(t *testing.T) {}\n`;
const logging = (n: number): string => `func TestItem${n}(t *testing.T) { t.Log("loaded ${n} rows") }\n`;
const testFile = (name: string, body: string): string => `package ${name}\n\nimport "testing"\n\n${body}`;

/** 200 tests, with `planted` on line 95. */
const onePackage = (each: (n: number) => string, planted: string): Files => ({
  ...MODULE,
  "shop_test.go": testFile("shop", times(200, (n) => (n === 90 ? planted : "") + each(n)).join("")),
});

const healthyPackages = (count: number): Files => ({
  ...MODULE,
  ...manyFiles(count, (n) => [`part${n}/part_test.go`, testFile(`part${n}`, times(50, passing).join(""))]),
  "untested/untested.go": "package untested\n",
});

const TABLE_TEST = `func TestRounding(t *testing.T) {
	for _, name := range []string{"euro", "yen", "pound sterling"} {
		t.Run(name, func(t *testing.T) {
			if name != "yen" {
				t.Errorf("%s differs:\\n  got: 1.005\\n want: 1.01", name)
			}
		})
	}
}
func TestSkipped(t *testing.T) { t.Skip("needs a printer") }
`;

const PARALLEL_TESTS = times(60, (n) => {
  const last = n % 20 === 7 ? `t.Fatal("worker ${n} lost its lock")` : `t.Log("worker ${n} is done")`;
  return `func TestWorker${n}(t *testing.T) { t.Parallel(); ${last} }\n`;
}).join("");

const RACE = `func TestCounter(t *testing.T) {
	count, done := 0, make(chan bool)
	go func() { count++; done <- true }()
	count++
	<-done
}
`;

const vetFaults = (n: number): string => `package part${n % 6}

import (
	"fmt"
	"sync"
)

func Show${n}(name string) { fmt.Printf("%d items\\n", name) }
func Copy${n}(lock sync.Mutex) {}
func Keep${n}(size int) { size = size }
`;

const undefinedNames = (n: number): string =>
  `package part${n}\n\n${times(14, (k) => `func Price${k}() int { return basePriceOfItem${k} }\n`).join("")}`;

export const GO: Tool[] = [
  {
    name: "go",
    versionCommand: "go version",
    colourless: true,
    scenarios: [
      {
        name: "reason-before",
        files: onePackage(passing, `func TestTax(t *testing.T) { t.Errorf("${REASON}") }\n`),
        command: "go test -v",
        facts: ["--- FAIL: TestTax", REASON],
      },
      {
        name: "subtest-among-logs",
        files: onePackage(
          logging,
          `func TestTax(t *testing.T) {\n\tt.Run("vat", func(t *testing.T) { t.Errorf("${REASON}") })\n\tfor range [30]int{} {\n\t\tt.Run("other", func(t *testing.T) {})\n\t}\n}\n`,
        ),
        command: "go test -v",
        facts: ["--- FAIL: TestTax/vat", REASON],
      },
      { name: "passing", files: healthyPackages(5), command: "go test -v -cover ./...", facts: [] },
      {
        name: "failing",
        files: { ...healthyPackages(5), "money/money_test.go": testFile("money", TABLE_TEST) },
        command: "go test -v ./...",
        facts: ["TestRounding/euro", "TestRounding/pound_sterling", "want: 1.01", "money_test.go:9", "shop/money"],
      },
      {
        name: "parallel",
        files: onePackage(passing, PARALLEL_TESTS),
        command: "go test -v -parallel 8",
        facts: [7, 27, 47].flatMap((n) => [`TestWorker${n}`, `worker ${n} lost its lock`]),
      },
      {
        name: "identical-failures",
        files: onePackage(
          passing,
          `func open(t *testing.T) { t.Fatal("cannot open the orders database: connection refused") }\n${times(120, (n) => `func TestOrder${n}Loads(t *testing.T) { open(t) }\n`).join("")}`,
        ),
        command: "go test ./...",
        facts: [...times(120, (n) => `TestOrder${n}Loads`), "connection refused", "shop_test.go:95"],
      },
      {
        name: "build-failure",
        files: {
          ...healthyPackages(5),
          "cart/cart.go": 'package cart\n\nfunc Total() int { return "107" }\n',
          "cart/cart_test.go": testFile("cart", passing(0)),
          "tax/tax_test.go": 'package tax\n\nimport _ "shop/absent"\n',
        },
        command: "go test -v ./...",
        facts: ["cart/cart.go:3:", 'cannot use "107"', "[build failed]", "shop/absent", "[setup failed]"],
      },
      {
        name: "panic",
        files: onePackage(passing, 'func TestStock(t *testing.T) { var stock map[string]int; stock["pen"] = 1 }\n'),
        command: "go test -v",
        facts: ["TestStock", "assignment to entry in nil map", "shop_test.go:95"],
      },
      {
        name: "timeout",
        files: onePackage(
          passing,
          "func TestQueue(t *testing.T) { for range [40]int{} { go func() { select {} }() }; <-make(chan int) }\n",
        ),
        command: "go test -timeout 2s",
        facts: ["TestQueue", "test timed out after 2s", "shop_test.go:95"],
      },
      {
        name: "race",
        files: onePackage(passing, RACE),
        command: "go test -v -race",
        facts: ["TestCounter", "DATA RACE", "shop_test.go:97", "shop_test.go:98"],
      },
    ],
  },
  {
    name: "go-vet",
    versionCommand: "go version",
    colourless: true,
    scenarios: [
      {
        name: "failing",
        files: { ...MODULE, ...manyFiles(48, (n) => [`part${n % 6}/report${n}.go`, vetFaults(n)]) },
        command: "go vet ./...",
        facts: [...times(48, (n) => `report${n}.go`), "wrong type string", "passes lock by value", "self-assignment"],
      },
      {
        name: "overflowing-build",
        files: { ...MODULE, ...manyFiles(40, (n) => [`part${n}/prices.go`, undefinedNames(n)]) },
        command: "go build ./...",
        facts: [...times(40, (n) => `part${n}/prices.go`), "undefined: basePriceOfItem0"],
      },
    ],
  },
];
