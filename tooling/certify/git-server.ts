import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { git, REPO_ROOT, serve, testdir } from "../testkit/index.ts";

/** Serves the checkout's last commit on loopback, by git's static protocol. Returns the URL to clone. */
export async function serveCheckout(): Promise<string> {
  const root = testdir();
  const path = "owner/pi-workbench.git";
  git(root, "clone", "--bare", "--no-local", REPO_ROOT, path);
  git(join(root, path), "update-server-info");
  const origin = await serve(async (request, _body, response) => {
    // fallow-ignore-next-line security-sink -- `URL` has resolved every `..`, and the server is on loopback.
    const file = await readFile(join(root, new URL(request.url ?? "", "http://localhost").pathname)).catch(
      () => undefined,
    );
    response.writeHead(file ? 200 : 404).end(file);
  });
  return `${origin}/${path}`;
}
