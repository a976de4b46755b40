import { type Argument, words } from "./argument.ts";

/** What follows one of these decides what runs, so a prefix that ended there would allow anything. */
const OPEN_ENDED = new Set(
  words(`sh bash dash zsh ksh eval source . exec command env xargs sudo doas ssh nohup watch parallel find sed awk
    fish pwsh python pypy -m node tsx ts-node deno bun perl ruby php lua java Rscript npx pnpx bunx uvx run run-script x dlx
    git npm pnpm yarn uv poetry cargo go docker compose kubectl gh api`),
);

const VERB = /^[a-z][\w:-]*$/;

/** The words that name what a command does, without its arguments: `npm run lint`, `go test`, `python -m pytest`. */
export function prefixOf(command: readonly Argument[]): string[] | undefined {
  const prefix: string[] = [];
  for (const { value } of command) {
    if (value === undefined || (value.startsWith("-") && value !== "-m")) return undefined;
    prefix.push(value);
    if (!isOpenEnded(value)) break;
  }
  if (isOpenEnded(prefix.at(-1) ?? "")) return undefined;
  const next = command[1]?.value ?? "";
  return prefix.length === 1 && VERB.test(next) ? [...prefix, next] : prefix;
}

/** Whatever its folder and version, as in `.venv/bin/python3.12`. */
function isOpenEnded(word: string): boolean {
  return OPEN_ENDED.has(word.replace(/^.*\/|[\d.]+(?<=\d)$/g, ""));
}
