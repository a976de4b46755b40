import { basename, dirname, extname, resolve, sep } from "node:path";
import { isMoved, routeFrom } from "../../bindings/moving.ts";
import { isAtOrUnder, type Layout, type PathMove, pathAfter } from "../../files/layout.ts";
import { type Alias, wildcardOf } from "./aliases.ts";
import { isRelative, Modules } from "./modules.ts";
import type { Reference } from "./move-references.ts";

/** `unknown` is for what leads to none of the project's files. */
type Outcome =
  | { status: "spelt"; text: string; warning?: string | undefined }
  | { status: "blocked"; reason: string }
  | { status: "unknown" };

const BUILT_ENDINGS: Record<string, string> = { ".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs" };
const SCRIPT_ENDING = /(?:\.d)?\.[cm]?[jt]sx?$|\.json$/;
const LEAVES_PACKAGE = "This path now leads into another package, which works only in the repository";
const COMPUTED = /\$\{|[*?{[]/;

/** Says how each reference has to read after a move, so that it means the same file as before. */
export class Respeller {
  readonly #moves: readonly PathMove[];
  readonly #before: Modules;
  readonly #after: Modules;

  constructor(moves: readonly PathMove[], before: Layout, after: Layout) {
    this.#moves = moves;
    this.#before = new Modules(before);
    this.#after = new Modules(after);
  }

  respell({ kind, text, statement }: Reference, file: string): Outcome {
    if (kind === "module") return this.#module(text, file);
    if (kind === "path") return { status: "spelt", text: this.#path(text, file) };
    return statement || isRelative(text.replace(/^!/, "")) ? this.#pattern(text, file) : { status: "unknown" };
  }

  #module(whole: string, file: string): Outcome {
    const [, specifier = "", query = ""] = /^(.[^?]*)(.*)$/s.exec(whole) ?? [];
    const newFile = pathAfter(this.#moves, file);
    const target = this.#before.resolve(specifier, file);
    const meaning = this.#after.resolve(specifier, newFile);
    if (!target) {
      // It may name a file that a build makes.
      if (isRelative(specifier)) return { status: "spelt", text: this.#path(specifier, file) + query };
      return meaning
        ? { status: "blocked", reason: "This import would come to mean a moved file" }
        : { status: "unknown" };
    }
    const wanted = pathAfter(this.#moves, target);
    if (meaning === wanted) return { status: "spelt", text: whole };
    const text = this.#candidates(specifier, target, wanted, newFile).find(
      (candidate) => this.#after.resolve(candidate, newFile) === wanted,
    );
    if (!text || /["'`\\]/.test(text))
      return { status: "blocked", reason: "No specifier would lead from here to the new place; choose another name" };
    const didLeave = isRelative(specifier) && leavesPackage(this.#before, file, target);
    const leaves = isRelative(text) && leavesPackage(this.#after, newFile, wanted);
    return { status: "spelt", text: text + query, warning: leaves && !didLeave ? LEAVES_PACKAGE : undefined };
  }

  /** The most like the old specifier comes first. */
  #candidates(specifier: string, target: string, wanted: string, file: string): string[] {
    const { aliases } = this.#after;
    const folder = dirname(file);
    const spellings = spellingsOf(wanted, specifier, target);
    const relatives = spellings.map((path) => withDot(routeFrom(folder, path)));
    if (isRelative(specifier)) return relatives;
    const isInOnePackage = !leavesPackage(this.#after, file, wanted);
    const isUsed = ({ pattern }: Alias): boolean => wildcardOf(pattern, specifier) !== undefined;
    const through = (chosen: readonly Alias[]): string[] =>
      chosen.flatMap(({ pattern, target: place }) =>
        [...spellings, wanted].flatMap((path) => {
          const wildcard = wildcardOf(place, path)?.replaceAll(sep, "/");
          return wildcard === undefined ? [] : pattern.replace("*", () => wildcard);
        }),
      );
    const all = aliases.in(folder);
    const fitting = all.filter((alias) => !alias.isPackage || !isInOnePackage);
    return [...through(all.filter(isUsed)), ...through(fitting), ...relatives];
  }

  #path(text: string, file: string): string {
    return respellPath(text, dirname(file), dirname(pathAfter(this.#moves, file)), this.#moves);
  }

  #pattern(text: string, file: string): Outcome {
    const sign = text.startsWith("!") ? "!" : "";
    const fixed = text.slice(sign.length).split(COMPUTED, 1)[0] ?? "";
    const isFolder = this.#before.layout.kindOf(resolve(dirname(file), fixed)) === "folder";
    const head = isFolder ? fixed : fixed.slice(0, fixed.lastIndexOf("/") + 1);
    const folder = resolve(dirname(file), head);
    const start = isFolder ? folder + sep : resolve(dirname(file), fixed);
    const isLeft = this.#moves.some(({ from }) => from.startsWith(start) && isAtOrUnder(folder, from));
    const warning =
      isLeft && !isMoved(this.#moves, folder) ? "This computed path may lead to what is moved" : undefined;
    const rest = text.slice(sign.length + head.length);
    return {
      status: "spelt",
      text: sign + this.#path(head || "./", file).replace(/^\.\/$/, head && "./") + rest,
      warning,
    };
  }
}

/** A relative path, in the same style, once its base and its target have moved. */
export function respellPath(text: string, base: string, newBase: string, moves: readonly PathMove[]): string {
  const wanted = pathAfter(moves, resolve(base, text));
  if (resolve(newBase, text) === wanted) return text;
  const route = routeFrom(newBase, wanted);
  return (text.startsWith(".") || !route ? withDot(route) : route) + (text.endsWith("/") ? "/" : "");
}

function leavesPackage({ aliases }: Modules, file: string, target: string): boolean {
  return aliases.packageAround(dirname(file)) !== aliases.packageAround(dirname(target));
}

function withDot(route: string): string {
  return isRelative(route) ? route : route ? `./${route}` : ".";
}

/** Each way to end a specifier for `wanted`, starting with the way in which `specifier` ended for `target`. */
function spellingsOf(wanted: string, specifier: string, target: string): string[] {
  const stem = wanted.replace(SCRIPT_ENDING, "");
  const extension = extname(wanted);
  const built = extension in BUILT_ENDINGS ? stem + BUILT_ENDINGS[extension] : wanted;
  const short = basename(stem) === "index" ? [dirname(stem), stem] : [stem];
  if (/\.[cm]?tsx?$/.test(specifier) && extname(specifier) === extname(target)) return [wanted];
  if (SCRIPT_ENDING.test(specifier) || basename(specifier) === basename(target)) return [built, wanted];
  return [...(/\bindex$/.test(specifier) ? [stem] : short), built, wanted];
}
