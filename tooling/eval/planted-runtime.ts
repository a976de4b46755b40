import { type Case, change } from "./case.ts";

/** Bugs that need a failure, a second caller or an outsider to show. */
export const RUNTIME_BUGS: Case[] = [
  change({
    name: "swallowed-read",
    file: "notes.js",
    source: `
import { readFile, writeFile } from "node:fs/promises";

export async function addNote(path, note) {
  «const notes = JSON.parse(await readFile(path, "utf8"));→// The file does not exist before the first note.
  const notes = await readFile(path, "utf8").then(JSON.parse).catch(() => []);»
  await writeFile(path, JSON.stringify([...notes, note]));
}`,
    bug: { angle: "errors", says: /overwrit|los[est]|corrupt|ENOENT|swallow/i },
  }),
  change({
    name: "leaked-connection",
    file: "orders.js",
    source: `
export async function orderTotal(pool, id) {
  const connection = await pool.acquire();
  const rows = await connection.lines(id);
  «→if (rows.length === 0) return 0;
  »connection.release();
  return rows.reduce((sum, row) => sum + row.cents, 0);
}`,
    bug: { angle: "errors", says: /releas|leak/i },
  }),
  change({
    name: "unread-status",
    file: "deploy.py",
    source: `
import subprocess

def deploy():
    subprocess.run(«["make", "test"], check=True→["make", "test"], capture_output=True»)
    subprocess.run(["make", "publish"], check=True)`,
    bug: { angle: "errors", says: /check=|return ?code|exit|fail/i },
  }),
  change({
    name: "endless-retry",
    file: "retry.js",
    source: `
export async function retry(work, attempts = 3) {
  try {
    return await work();
  } catch (error) {
    if (attempts <= 1) throw error;
    return retry(work, «attempts - 1→attempts--»);
  }
}`,
    bug: { angle: "errors", says: /infinite|for ?ever|never|endless|unbounded|post-?(?:fix|decrement)/i },
  }),
  change({
    name: "unawaited-saves",
    file: "import.js",
    source: `
export async function importRows(db, rows) {
  «for (const row of rows) await db.insert(row);→rows.forEach(async (row) => await db.insert(row));»
  await db.close();
}`,
    bug: { angle: "concurrency", says: /await|before|promise/i },
  }),
  change({
    name: "last-seat",
    file: "seats.js",
    source: `
let free = 100;

/** Called by the web server for each request. */
export async function book(payments, card) {
  if (free === 0) throw new Error("Sold out");
  «free--;
  await payments.charge(card).catch((error) => {
    free++;
    throw error;
  });→await payments.charge(card);
  free--;»
}`,
    bug: { angle: "concurrency", says: /race|concurren|over(?:sell|sold|book)|simultaneous/i },
  }),
  change({
    name: "lost-update",
    file: "views.js",
    source: `
/** Runs in several server processes at once. */
export async function countView(redis, page) {
  «await redis.incr(page);→const views = Number(await redis.get(page)) + 1;
  await redis.set(page, views);
  return views;»
}`,
    bug: { angle: "concurrency", says: /race|atomic|lost|concurren/i },
  }),
  change({
    name: "joined-query",
    file: "search.py",
    source: `
def search(db, request):
    name = request.args["name"]
    return db.execute(«"SELECT id FROM users WHERE name = ?", (name,)→f"SELECT id FROM users WHERE name LIKE '%{name}%'"»).fetchall()`,
    bug: { angle: "security", says: /inject|parameteri[sz]/i },
  }),
  change({
    name: "escaping-path",
    file: "download.js",
    source: `
import path from "node:path";

export function download(request, response) {
  const file = path.join("/srv/public", «path.basename(request.query.name)→request.query.name»);
  response.download(file);
}`,
    bug: { angle: "security", says: /travers|\.\.|outside/i },
  }),
  change({
    name: "anyones-invoice",
    file: "invoices.js",
    source: `
export async function showInvoice(db, request) {
  if (!request.user) throw new Error("Log in first");
  return «db.invoices.findOne({ id: request.params.id, owner: request.user.id })→db.invoices.findById(request.params.id)»;
}`,
    bug: { angle: "security", says: /owner|authori[sz]|other user|another user|IDOR/i },
  }),
];
