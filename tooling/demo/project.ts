import { testRepo } from "../testkit/index.ts";

/** A small shop whose tests pass, with one export that nothing uses. */
export function createShop(): string {
  return testRepo({
    ".gitignore": "node_modules/\n.fallow/\n",
    "package.json": JSON.stringify({
      name: "shop",
      type: "module",
      main: "src/index.ts",
      scripts: { test: "vitest run --globals --reporter=verbose" },
      devDependencies: { vitest: "*" },
    }),
    "tsconfig.json": JSON.stringify({
      compilerOptions: { module: "preserve", strict: true, noEmit: true },
      include: ["src"],
    }),
    "src/cart.ts": `export function calc(prices: number[]): number {
  return prices.reduce((sum, price) => sum + price, 0);
}

export const OLD_TAX_RATE = 0.19;
`,
    "src/index.ts": `import { calc } from "./cart";

export function receipt(prices: number[]): string {
  return \`Total: \${calc(prices)}\`;
}
`,
    "test/receipt.test.js": `import { receipt } from "../src/index";

for (let price = 0; price < 100; price++) {
  test(\`charges \${price} in full\`, () => expect(receipt([price])).toBe(\`Total: \${price}\`));
}
`,
  });
}
