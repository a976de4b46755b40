import { basename, join } from "node:path";
import type { Moving, Relocation, Repairs } from "../../bindings/moving.ts";
import { isAtOrUnder, type PathMove } from "../../files/layout.ts";
import type { Grammar } from "../../syntax/grammar.ts";
import { parseTree } from "../../syntax/tree.ts";
import { filesOf, moduleAt } from "./modules.ts";
import { repairPaths, same } from "./move-paths.ts";

interface Route {
  source: string;
  from: string[];
  to: string[];
}

const MODULE_NAME = /^[a-z_]\w*$/i;
const ATTRIBUTE = String.raw`#\[(?:.*|[^\]\n]*\n[^\]]*)\]`;
const ANY_DECLARATION = /^(?:pub(?:\(.*?\))? )?mod \w+;[^\n]*\n/gm;
/** These must come before every item. */
const FILE_HEAD = /^\uFEFF?(?:\s*(?:\/\/!.*|#!\[[^\]]*\]).*\n)*/;

export function movingFor(grammar: Grammar): Moving {
  return {
    companions({ from, to }, layout) {
      if (layout.kindOf(from) === "folder") return [{ from: `${from}.rs`, to: `${to}.rs` }];
      const isPlain = [from, to].every((path) => path.endsWith(".rs") && basename(path) !== "mod.rs");
      return isPlain ? [{ from: from.slice(0, -3), to: to.slice(0, -3) }] : [];
    },
    async repair(relocation: Relocation, repairs: Repairs) {
      const { before, moves, suspects } = relocation;
      const route = moves[0] && routeOf(moves[0], relocation, repairs);
      if (!route) return;
      const { crate = "" } = moduleAt(join(route.source, "lib.rs"), before) ?? {};
      repairs.spellings.push(spellingOf(route.from, crate));
      moveDeclaration(route, relocation, repairs);
      for (const path of suspects) {
        const module = moduleAt(path, before);
        const own = module?.source === route.source ? module.path : undefined;
        const text = before.textOf(path);
        const splices = repairPaths(await parseTree(grammar, text), text, { ...route, root: crate, own });
        for (const splice of splices) repairs.change(path, splice);
      }
    },
  };
}

/** Matches the name alone, which every repair covers, in `parent::name` and `parent::{a, name}`. */
function spellingOf(module: readonly string[], crate: string): RegExp {
  const name = module.at(-1);
  const parent = module.at(-2) ?? `crate|${crate}`;
  return new RegExp(String.raw`\b${name}\b(?<=\b(?:${parent})::(?:\{[^;]{0,500})?${name})`, "g");
}

/** Undefined where no module gets another path. */
function routeOf(move: PathMove, { before, after }: Relocation, repairs: Repairs): Route | undefined {
  const path = before.files.find((file) => isAtOrUnder(move.from, file) && file.endsWith(".rs"));
  const asFile = (place: string): string => (before.kindOf(move.from) === "folder" ? join(place, "mod.rs") : place);
  const old = moduleAt(asFile(move.from), before);
  const now = moduleAt(asFile(move.to), after);
  if (!path || !old?.path?.length || before.kindOf(join(move.from, "Cargo.toml"))) return undefined;
  if (now?.source !== old.source || !now.path?.length || !now.path.every((name) => MODULE_NAME.test(name))) {
    repairs.blockers.push({
      path,
      offset: 0,
      reason: "A module can move only within its crate, and each part of its path must be a name",
    });
    return undefined;
  }
  return same(old.path, now.path) ? undefined : { source: old.source, from: old.path, to: now.path };
}

/** Takes `mod name;`, with its attributes, to the new parent, which is made if there is none. */
function moveDeclaration({ source, from, to }: Route, { before }: Relocation, repairs: Repairs): void {
  const form = new RegExp(
    String.raw`^((?:[ \t]*(?:${ATTRIBUTE}|///.*)\r?\n)*(?:[ \t]*#\[.*\] )?)[ \t]*(pub(?:\(.*?\))? )?mod (${from.at(-1)});[^\n]*\n?`,
    "dm",
  );
  for (const path of filesOf(source, from.slice(0, -1), before)) {
    const found = form.exec(before.textOf(path));
    const [start = 0, end = 0] = found?.indices?.[3] ?? [];
    if (!found) continue;
    if (same(from.slice(0, -1), to.slice(0, -1))) {
      repairs.change(path, { from: start, to: end, text: to.at(-1) ?? "" });
      continue;
    }
    repairs.change(path, { from: found.index, to: found.index + found[0].length, text: "" });
    // Those who could see it beside them now look into another module.
    const visibility = found[2] === "pub " ? "pub " : "pub(crate) ";
    let declaration = `${found[1]}${visibility}mod ${to.at(-1)};\n`;
    for (let depth = to.length - 1; depth >= 0; depth--) {
      const parents = filesOf(source, to.slice(0, depth), before);
      const parent = parents.find((file) => file === path) ?? parents[0];
      if (parent) {
        declare(parent, before.textOf(parent), declaration, repairs);
        break;
      }
      repairs.created.set(join(source, ...to.slice(0, depth), "mod.rs"), declaration);
      declaration = `${visibility}mod ${to[depth - 1]};\n`;
    }
  }
}

function declare(path: string, text: string, declaration: string, repairs: Repairs): void {
  const last = [...text.matchAll(ANY_DECLARATION)].at(-1);
  const at = last ? last.index + last[0].length : (FILE_HEAD.exec(text)?.[0].length ?? 0);
  repairs.change(path, {
    from: at,
    to: at,
    text: declaration.replace(/\r?\n/g, text.includes("\r\n") ? "\r\n" : "\n"),
  });
}
