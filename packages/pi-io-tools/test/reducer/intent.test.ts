import { testdir } from "pi-workbench-tooling/testkit";
import { beforeEach, expect, it } from "vitest";
import { piEventFor, reduceEvent } from "../../../../tooling/reducer-fixtures/replay.ts";

const lines = (count) => Array.from({ length: count }, (_, n) => `line ${n}\n`).join("");
const reduce = async (command, output) => reduceEvent(await piEventFor(output, "", command));

beforeEach(() => {
  process.env.PI_CODING_AGENT_DIR = testdir();
});

it.each([
  "cat 'a b.txt'",
  "cd src && /bin/cat a | nl -ba | sed -n '1,400p'",
  'for f in *.ts; do echo "== $f"; head -n 300 "$f"; done',
  'echo "$(cat notes)"',
  "LC_ALL=C sudo -u me timeout 5 rg -n todo",
  "find . -name '*.go' | sort",
  "find . -name '*.md' | xargs cat",
  "bash -lc 'ls -R'",
  "docker exec web cat /etc/nginx.conf",
  "git -C repo --no-pager log --oneline -200",
  "git log -p",
  "git show HEAD~2:src/a.ts",
  "git diff --name-only main",
  "git blame a.ts",
  "npm ls --all",
  "kubectl get pods -A",
  "gh pr view 12",
  "cargo --help",
  "gcc -h",
  "dd if=notes",
  "tar -tzf a.tgz",
  "python3 - <<'PY'\nprint(open('a').read())\nPY",
  "cat a 2>/dev/null",
  "cat a > /dev/stderr",
  'echo "$(<notes)"',
  'while read -r line; do echo "$line"; done < notes',
  "perl -ne 'print if 1..300' a",
  "gunzip -c a.gz",
  "gzip -dc a.gz",
  "tar -xOf a.tar notes",
  "wget -qO- localhost/a",
  "journalctl -u web",
  "gh run view --log",
  "kubectl --context a -n b logs web",
  "docker compose -f a.yml logs",
  "git ls-files | xargs -n1 basename",
])("never reduces %j", async (command) => {
  expect(await reduce(command, lines(400))).toBeUndefined();
  expect(await reduce(command, lines(4000))).toBeUndefined();
});

it.each(["git diff", "git show HEAD", "diff -u a b", "npm test 2>&1 | tail -n 3000", "make | grep -i warn"])(
  "reduces %j only once Pi has cut it",
  async (command) => {
    expect(await reduce(command, lines(400))).toBeUndefined();
    expect(await reduce(command, lines(4000))).toMatch(/^\[Reduced/);
  },
);

it.each([
  "npm test",
  "npm run list",
  "cargo test config",
  "pytest -k list",
  "npx vitest run api",
  "tar -xvf a.tar",
  "while read -r t; do make $t; done < targets",
  "cd app && npx vitest run | tee log",
  "cat > a.test.js <<'JS'\ntest()\nJS\nnode --test",
  "cat input | python3 main.py",
  "FILES=$(ls); make",
  "bash -c 'cargo build' | sed 's/^/> /'",
  "git fetch --all",
  "if (",
])("reduces %j", async (command) => {
  expect(await reduce(command, lines(400))).toMatch(/^\[Reduced/);
});

it("knows JSON whatever printed it, and not a log that starts with a bracket", async () => {
  const rows = lines(3000).split("\n");
  expect(await reduce("./report", JSON.stringify({ rows }, null, 2))).toBeUndefined();
  expect(await reduce("npm run x", `\n> shop@1.0.0 x\n> node x\n\n${JSON.stringify(rows)}\n`)).toBeUndefined();
  expect(await reduce("./report", `loading\n${JSON.stringify({ rows })}\ndone\n`)).toBeUndefined();
  expect(await reduce("./report", rows.map((row) => `[INFO] ${row} [done]`).join("\n"))).toMatch(/^\[Reduced/);
});

it("keeps Pi's text for a test run beside a file, and adds the failure that Pi cut off", async () => {
  const event = await piEventFor(`${lines(50)}Error: disk is full\n${lines(4000)}`, "", "npm test; cat a");
  const text = await reduceEvent(event);
  expect(text).toContain("\n51: Error: disk is full\n");
  expect(text.endsWith(event.content[0].text)).toBe(true);
});
