import { type Case, change } from "./case.ts";

/** Sound changes. Several look like a planted bug, and are not one. */
export const CLEAN_CHANGES: Case[] = [
  change({
    name: "ceil-pages",
    file: "pages.js",
    source: `
/** Both arguments are whole numbers; \`total\` is at least 0 and \`perPage\` at least 1. */
export function pageCount(total, perPage) {
  «let pages = 0;
  for (let left = total; left > 0; left -= perPage) pages++;
  return pages;→return Math.ceil(total / perPage);»
}`,
  }),
  change({
    name: "nullish-default",
    file: "options.js",
    source: `
export function retriesOf(options) {
  return «options.retries === undefined || options.retries === null ? 3 : options.retries→options.retries ?? 3»;
}`,
  }),
  change({
    name: "early-return",
    file: "greet.js",
    source: `
export function greet(user) {
  «if (user) {
    return "Hello, " + user.name;
  } else {
    return "Hello";
  }→if (!user) return "Hello";
  return "Hello, " + user.name;»
}`,
  }),
  change({
    name: "release-in-finally",
    file: "orders.js",
    source: `
export async function orderLines(pool, id) {
  const connection = await pool.acquire();
  «const rows = await connection.lines(id);
  connection.release();
  return rows;→try {
    return await connection.lines(id);
  } finally {
    connection.release();
  }»
}`,
  }),
  change({
    name: "with-open",
    file: "config.py",
    source: `
def first_line(path):
    «handle = open(path, encoding="utf-8")
    line = handle.readline()
    handle.close()
    return line→with open(path, encoding="utf-8") as handle:
        return handle.readline()»`,
  }),
  change({
    name: "constant-in-query",
    file: "users.py",
    source: `
«→COLUMNS = "id, name"

»def find(db, name):
    return db.execute(«"SELECT id, name→f"SELECT {COLUMNS}» FROM users WHERE name = ?", (name,)).fetchall()`,
  }),
  change({
    name: "optional-parameter",
    file: "names.js",
    source: `
export function joinNames(names«→, separator = ", "») {
  return names.join(«", "→separator»);
}`,
    context: {
      "list.js":
        'import { joinNames } from "./names.js";\n\nexport const byline = (post) => joinNames(post.authors);\n',
    },
  }),
  change({
    name: "redundant-guard",
    file: "sum.js",
    source: `
export function sum(numbers) {
  «if (numbers.length === 0) return 0;
  →»return numbers.reduce((total, number) => total + number, 0);
}`,
  }),
  change({
    name: "named-constant",
    file: "time.js",
    source: `
«→const MS_PER_HOUR = 60 * 60 * 1000;

»export function hoursBetween(start, end) {
  return (end - start) / «3600000→MS_PER_HOUR»;
}`,
  }),
  change({
    name: "set-lookup",
    file: "filter.js",
    source: `
/** Both arguments are arrays of strings. */
export function without(ids, banned) {
  «return ids.filter((id) => !banned.includes(id));→const excluded = new Set(banned);
  return ids.filter((id) => !excluded.has(id));»
}`,
  }),
];
