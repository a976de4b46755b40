import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { expect, it } from "vitest";
import { createSandbox, needs, onCleanUp, runPi, serve, testRepo, writeFiles } from "../testkit/index.ts";

const REACH = `
import net from "node:net";
const own = net.createServer().listen(0);
const reaches = (target) => new Promise((done) => net.connect(target).on("connect", () => done(true)).on("error", () => done(false)));
const targets = [own.address().port, Number(process.argv[2]), process.argv[3]];
console.log((await Promise.all(targets.map(reaches))).join(" "));
process.exit();`;

const FILES = {
  ".gitignore": "node_modules\n",
  "reach.mjs": REACH,
  "place.js": "console.log(process.cwd(), require('dep'));",
  "write.js": "require('fs').writeFileSync(process.argv[2], '');",
  "secrets.js": `const { env } = process;
    console.log([env.SHOP_TOKEN, require('fs').readFileSync(process.argv[2], 'utf8'), env.GOFLAGS].join('|'));`,
  "flood.js": "for (let n = 0; n < 200_000; n++) console.log('line', n);",
  "hang.js": "setInterval(() => {}, 1000);",
};

it("holds a planner's commands to each limit of the view", needs("bwrap"), async () => {
  // Outside the temporary directory, whose writes vanish instead of failing.
  const elsewhere = mkdtempSync(join(userInfo().homedir, ".pi-wb-"));
  onCleanUp(() => rmSync(elsewhere, { recursive: true, force: true }));
  const socket = createServer((connection) => connection.end()).listen(join(elsewhere, "socket"));
  await once(socket, "listening");
  onCleanUp(() => socket.close());
  const { port } = new URL(await serve((_request, _body, response) => response.end()));

  const cwd = testRepo(FILES);
  writeFiles(cwd, { "node_modules/dep/index.js": "module.exports = 'installed';" });
  const steps = [];
  const env = { SHOP_TOKEN: "PRIVATE", GOFLAGS: "-mod=mod" };
  const sandbox = await createSandbox({ cwd, env, script: () => steps.shift() });
  writeFiles(sandbox.agentDir, {
    "plan/settings.json": '{ "trialRuns": "always" }',
    "auth.json": '{ "shop": { "type": "api_key", "key": "PRIVATE" } }',
  });
  const rows = [
    [{ command: "node place.js" }, `${cwd} installed`],
    [{ command: `node write.js '${elsewhere}/made'` }, "EROFS"],
    [{ command: `node reach.mjs ${port} '${elsewhere}/socket'` }, "true false false"],
    [{ command: `node secrets.js '${sandbox.agentDir}/auth.json'` }, "||-mod=mod"],
    [{ command: "node flood.js" }, "line 199999"],
    [{ command: "node hang.js", timeout: 1 }, "timed out"],
  ];
  steps.push(...rows.map(([args]) => ({ tool: "bash", args })));
  const { toolResults } = await runPi({ sandbox, packages: ["pi-plan"], args: ["--plan"] });
  const texts = toolResults.map(({ text }) => text);
  expect(texts).toEqual(rows.map(([, text]) => expect.stringContaining(text)));
  expect(texts.join().length).toBeLessThan(100_000);
  expect(existsSync(join(elsewhere, "made"))).toBe(false);
});
