import { realpathSync } from "node:fs";
import { join } from "node:path";
import { onCleanUp, testdir } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { newErrors } from "../../src/diagnostics/new-errors.ts";
import { languageNamed } from "../../src/languages/index.ts";
import { Servers } from "../../src/lsp/servers.ts";

const context = { progress: () => {} };
const serverOf = async (id) => (await languageNamed(id).bindings()).server;

async function start(spec, files) {
  const root = realpathSync(testdir(files));
  const servers = new Servers();
  onCleanUp(() => servers.stopAll());
  const texts = new Map(Object.entries(files).map(([name, text]) => [join(root, name), text]));
  const client = await servers.workspace(spec, root).run([...texts.keys()], context, async (running) => running);
  return { client, texts, paths: [...texts.keys()] };
}

test.each(["pull", "push"])("finds only the new error in an importer, by %s", async (diagnostics) => {
  const files = { "a.py": "def f(x): ...\n", "b.py": "from a import f\nf(1)\nold_error\n" };
  const { client, texts, paths } = await start({ ...(await serverOf("python")), diagnostics }, files);
  const after = new Map([[paths[0], "def f(): ...\n"]]);
  expect(await newErrors(client, { before: texts, after, paths }, context)).toEqual({
    status: "checked",
    errors: [{ path: paths[1], line: 1, code: "reportCallIssue", message: expect.stringContaining("0 positional") }],
  });
  await client.connection.stop();
});

test("a file that was not shown, or a server that has died, is unchecked and not clean", async () => {
  const { client, texts, paths } = await start(await serverOf("typescript"), { "a.ts": "export {};\n" });
  expect(await client.errors(paths[0])).toEqual({
    status: "unchecked",
    reason: expect.stringMatching(/not been shown/),
  });
  const check = () => newErrors(client, { before: texts, after: texts, paths }, context);
  expect(await check()).toEqual({ status: "checked", errors: [] });
  await client.connection.stop();
  expect(await check()).toEqual({ status: "unchecked", reason: expect.stringMatching(/server stopped/) });
});

test("so is a server that does not offer what its spec says", async () => {
  // Pyright offers pulled diagnostics only to a client that declares them as it starts.
  const spec = { ...(await serverOf("python")), diagnostics: "push" };
  const { client, paths } = await start(spec, { "a.py": "broken(\n" });
  spec.diagnostics = "pull";
  client.show(paths[0], "broken(\n");
  expect(await client.errors(paths[0])).toEqual({
    status: "unchecked",
    reason: expect.stringMatching(/does not offer/),
  });
  await client.connection.stop();
});

test("a server that is not installed is named", async () => {
  const spec = { ...(await serverOf("python")), locate: () => ({ missing: "Install it first." }) };
  await expect(start(spec, {})).rejects.toThrow("Install it first.");
});
