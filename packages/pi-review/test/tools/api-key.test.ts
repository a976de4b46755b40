import { createSandbox, serve, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { promptOf, read, run, turnOf } from "../helpers.ts";

it("gives the key from --api-key to children on its provider, and to no other", async () => {
  const child = (prompt, model) => ({ tool: "subagent", args: { mode: "single", prompts: [prompt], model } });
  const calls = [child("inherits"), child("same provider", "scripted/m1"), child("other provider", "other/x1")];
  const sandbox = await createSandbox({
    script: (request) => (promptOf(request) === "go" ? calls[turnOf(request)] : "ok"),
  });
  const { scripted } = JSON.parse(read(sandbox.agentDir, "models.json")).providers;
  const keys = {};
  const origin = await serve(async ({ url, headers }, body, response) => {
    keys[promptOf(JSON.parse(body))] = headers.authorization;
    const answer = await fetch(new URL(url, scripted.baseUrl), { method: "POST", body });
    response.writeHead(200, { "content-type": "text/event-stream" }).end(await answer.text());
  });
  const baseUrl = `${origin}/v1`;
  const providers = {
    scripted: { ...scripted, baseUrl },
    other: { ...scripted, baseUrl, apiKey: "its-own", models: [{ id: "x1" }] },
  };
  writeFiles(sandbox.agentDir, { "models.json": JSON.stringify({ providers }) });

  await run("go", { sandbox, args: ["--model", "m2:low", "--api-key", "typed"] });
  expect(keys).toEqual({
    go: "Bearer typed",
    inherits: "Bearer typed",
    "same provider": "Bearer typed",
    "other provider": "Bearer its-own",
  });
});
