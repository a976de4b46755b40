import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { git, onCleanUp, testdir, writeFiles } from "pi-workbench-tooling/testkit";

const PULL = "/repos/shop/cart/pulls/7";

/**
 * A GitHub for the real gh, on a socket of its own. Pull request 7 takes `head` from the branch `feature` into `base`.
 * `refuse` may answer a posted review with a status and a body.
 */
export async function mockGitHub(cwd, { base = "main", head = "HEAD", commitsIn = cwd, refuse, reviews = [] } = {}) {
  const url = "http://github.localhost/shop/cart/pull/7";
  const rest = {
    title: "Sum prices",
    body: null,
    base: { ref: "main", sha: git(commitsIn, "rev-parse", base) },
    head: { ref: "feature", sha: git(commitsIn, "rev-parse", head) },
  };
  const node = { id: "PR_7", number: 7, url, state: "OPEN", baseRefName: "main", headRefName: "feature" };
  const graphql = ({ query, variables }) => {
    if (query.includes("pullRequests(")) {
      const nodes = variables.headRefName === "feature" ? [node] : [];
      return { data: { repository: { pullRequests: { nodes }, defaultBranchRef: { name: "main" } } } };
    }
    if (variables?.pr_number === 7) return { data: { repository: { pullRequest: node } } };
    return { errors: [{ type: "NOT_FOUND", message: "Could not resolve to a PullRequest" }] };
  };
  const route = (method, { pathname, searchParams }, body) => {
    if (pathname === "/graphql") return [200, graphql(body)];
    if (pathname === PULL) return [200, rest];
    if (method === "POST") return refuse?.(body) ?? [200, { id: reviews.push(body) }];
    // Whatever matters is on the second page.
    if (!searchParams.has("page"))
      return [200, [], { link: `<http://api.github.localhost${pathname}?page=2>; rel="next"` }];
    if (pathname === `${PULL}/comments`) return [200, reviews.flatMap(({ comments }) => comments)];
    return pathname === `${PULL}/reviews` ? [200, reviews.map(({ body }) => ({ body }))] : [404, {}];
  };

  const paths = [];
  const server = createServer(async (request, response) => {
    const address = new URL(request.url, url);
    paths.push(address.pathname);
    const [status, value, headers] = route(request.method, address, JSON.parse((await text(request)) || "{}"));
    response.writeHead(status, { "content-type": "application/json", ...headers });
    // GitHub escapes angle brackets in JSON.
    response.end(JSON.stringify(value).replaceAll("<", "\\u003c"));
  });
  const folder = testdir();
  const socket = join(folder, "socket");
  await once(server.listen(socket), "listening");
  onCleanUp(() => server.close());
  writeFiles(folder, { "config.yml": `version: "1"\nhttp_unix_socket: ${socket}\n` });
  // Only gh reads the address, from the push side. Git fetches from the folder.
  git(cwd, "remote", "add", "github", commitsIn);
  git(cwd, "remote", "set-url", "--push", "github", "http://github.localhost/shop/cart.git");
  const env = {
    GH_CONFIG_DIR: folder,
    GH_HOST: "github.localhost",
    GH_TOKEN: "made-up",
    GH_NO_UPDATE_NOTIFIER: "1",
    GH_TELEMETRY: "false",
  };
  return { env, reviews, paths };
}
