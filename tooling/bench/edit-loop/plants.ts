// Faults to plant in real source. Each is one text edit, and its error names what was changed.
import { filesOf, type Project, textOf } from "../projects/project.ts";

export interface Plant {
  path: string;
  oldText: string;
  newText: string;
  /** A word in the error's message or on its line. */
  clue: string;
}

export interface Dialect {
  /** An error that is put at the end of every file before the trials. */
  oldError: string;
  /** Matches the line that starts a top-level declaration that other files can import, with its name as the first group. */
  declaration: RegExp;
  wrongType: string;
  requiredParameter: string;
}

export const OLD_ERROR_NAME = "old_fault";

export const TYPESCRIPT: Dialect = {
  oldError: `\nconst ${OLD_ERROR_NAME}: number = 'old'\n`,
  declaration: /^export (?:async )?(?:function|class|const|interface|type) (\w+).*/gm,
  wrongType: "const planted: number = 'new'\n",
  requiredParameter: "planted: symbol, ",
};

export const PYTHON: Dialect = {
  oldError: `\n${OLD_ERROR_NAME}: int = "old"\n`,
  declaration: /(?<!^@.*\n)^(?:def|class) (\w+).*/gm,
  wrongType: 'planted: int = "new"\n',
  requiredParameter: "planted: bytes, ",
};

const RETURNED_NAME = /^ +return (?!true|false|null|undefined|this|new|await|not|typeof|lambda)([a-z]\w+).*/gm;

function mentions(text: string, name: string): number {
  return text.match(new RegExp(`\\b${name}\\b`, "g"))?.length ?? 0;
}

/** The matches whose line a text edit can name. */
function uniqueMatches(text: string, pattern: RegExp): { line: string; name: string }[] {
  return [...text.matchAll(pattern)]
    .map(([line, name = ""]) => ({ line, name }))
    .filter(({ line }) => text.indexOf(line) === text.lastIndexOf(line));
}

function ownFilePlants(path: string, text: string, dialect: Dialect): Plant[] {
  const wrongTypes = uniqueMatches(text, dialect.declaration).map(({ line }) => {
    return { path, oldText: line, newText: dialect.wrongType + line, clue: "planted" };
  });
  const misspellings = uniqueMatches(text, RETURNED_NAME).map(({ line, name }) => {
    return { path, oldText: line, newText: line.replace(`return ${name}`, `return ${name}x`), clue: `${name}x` };
  });
  return [...wrongTypes, ...misspellings];
}

/** Changes to declarations that their own file does not use: a new name, and one more parameter. */
function importerPlants(path: string, text: string, others: string, dialect: Dialect): Plant[] {
  return uniqueMatches(text, dialect.declaration)
    .filter(({ name }) => mentions(text, name) === 1 && mentions(others, name) > 0)
    .flatMap(({ line, name }) => {
      const changed = [line.replace(` ${name}`, ` ${name}2`)];
      if (/\b(?:function|def) /.test(line) && others.includes(`${name}(`)) {
        changed.push(line.replace(`${name}(`, `${name}(${dialect.requiredParameter}`));
      }
      return changed
        .filter((newText) => newText !== line)
        .map((newText) => ({ path, oldText: line, newText, clue: name }));
    });
}

export function plantsIn(project: Project, dialect: Dialect): { ownFile: Plant[]; importer: Plant[] } {
  const files = filesOf(project.cwd, project.sources).map((path) => ({ path, text: textOf(project, path) }));
  const besides = (own: string): string => files.map(({ path, text }) => (path === own ? "" : text)).join("\n");
  return {
    ownFile: files.flatMap(({ path, text }) => ownFilePlants(path, text, dialect)),
    importer: files.flatMap(({ path, text }) => importerPlants(path, text, besides(path), dialect)),
  };
}
