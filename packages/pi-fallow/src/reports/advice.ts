// Fallow words every finding as an order. Here each kind gets advice that is only as sure as its evidence.
import { DEFAULT_CONFIG, settingIn } from "./config-setting.ts";
import { type JsonObject, object, objects, strings, text } from "./json.ts";
import type { Doubt, Entry } from "./model.ts";

/** What a whole report says about how far its findings can be trusted. */
export interface Sight {
  /** The file in which a setting would settle a doubt. */
  config: string;
  hasEntryPoints: boolean;
  /** Workspace packages that look published, though the configuration does not say so. */
  published: { folder: string; name: string }[];
}

type Advice = Partial<Pick<Entry, "standing" | "action" | "doubt">>;
type Adviser = (entry: Entry, sight: Sight) => Advice;

/** What is broken, or breaks a rule of the project's own. The most serious come first. */
export const FAULTS: readonly string[] = `unresolved-import unlisted-dependency circular-dependency re-export-cycle
  package-cycle unresolved-catalog-reference misconfigured-dependency-override dev-dependency-in-production
  unlisted-binary route-collision dynamic-segment-name-conflict invalid-client-export misplaced-directive
  unprovided-inject boundary-violation boundary-call-violation policy-violation`.split(/\s+/);

const CHECK_EXPORT = "Check with trace-export before removing";

export function sightOf(parts: readonly JsonObject[], config = DEFAULT_CONFIG): Sight {
  const diagnostics = parts.flatMap((part) => objects(part.workspace_diagnostics));
  return {
    config,
    hasEntryPoints: !parts.some((part) => object(part.entry_points).total === 0),
    published: diagnostics
      .filter(({ kind }) => kind === "public-package-candidate")
      .map((diagnostic) => ({ folder: `${diagnostic.path}/`, name: text(diagnostic.package) })),
  };
}

export function withAdvice(entry: Entry, sight: Sight): Entry {
  if (entry.category === "security" || entry.category === "similar code") return { ...entry, standing: "candidate" };
  const standing = FAULTS.includes(entry.type) ? "fault" : entry.standing;
  return { ...entry, standing, ...ADVISERS[entry.type]?.(entry, sight) };
}

function check(action: string, doubt: Doubt): Advice {
  return { standing: "check", action, doubt };
}

function pathOf({ places }: Entry): string {
  return places[0]?.path ?? "";
}

// The setting takes globs, and routes are often named like `[id].ts`.
function globFor(path: string): string {
  return path.replace(/[*?[\]{}]/g, "[$&]");
}

function isProvedByTypes({ raw }: Entry): boolean {
  const { decision, status } = object(raw.semantic);
  return decision === "confirmed-no-static-references" && status === "complete";
}

const unusedFile: Adviser = (entry, { config }) =>
  check("Check before deleting", {
    why: "A file that is run directly or loaded by a computed path also looks unused.",
    settle: `If so, set ${settingIn(config, "entry", [globFor(pathOf(entry))])}.`,
  });

const unusedDependency: Adviser = (entry, { config }) =>
  check("Check before removing", {
    why: "A package that is loaded by name, as plugins and view engines are, also looks unused.",
    settle: `If so, set ${settingIn(config, "ignoreDependencies", [entry.subject])}.`,
  });

const unusedMember: Adviser = (entry, { config }) => {
  if (isProvedByTypes(entry)) return {};
  return check("Check for callers before removing", {
    why: "Without types, Fallow misses calls through interfaces and inferred values.",
    settle: `Use trace-export FILE:MEMBER or --type-aware, or set ${settingIn(config, "usedClassMembers", [entry.raw.member_name])}.`,
  });
};

const unusedExport: Adviser = (entry, { hasEntryPoints, published, config }) => {
  const path = pathOf(entry);
  if (!hasEntryPoints) {
    const settle = `Name them, as in ${settingIn(config, "entry", [globFor(path)])}.`;
    return check(CHECK_EXPORT, { why: "Fallow found no entry point.", settle });
  }
  const name = published.find(({ folder }) => path.startsWith(folder))?.name;
  if (name) {
    const settle = `If it is, set ${settingIn(config, "publicPackages", [name])}.`;
    return check(CHECK_EXPORT, { why: "The package looks published, so its users are out of sight.", settle });
  }
  return unreadUsers(entry, config) ?? { action: "Remove the export keyword" };
};

function unreadUsers({ raw }: Entry, config: string): Advice | undefined {
  if (strings(raw.reachability_caveats).length === 0) return undefined;
  return check(CHECK_EXPORT, {
    why: "A file that Fallow could not read in full may use it.",
    settle: `Mend those files, or list them under "ignorePatterns" in ${config}.`,
  });
}

const duplicateExport: Adviser = (entry, { config }) =>
  check("Check, then keep one", {
    why: "Only the names are compared.",
    settle: `If meant, set ${settingIn(config, "ignoreExports", [{ file: globFor(pathOf(entry)), exports: [entry.subject] }])}.`,
  });

const unresolvedImport: Adviser = (entry, { config }) => ({
  action: "Correct the path, or install the package",
  doubt: {
    why: "A file that a build generates is also missing until then.",
    settle: `If so, build first, or set ${settingIn(config, "ignoreUnresolvedImports", [globFor(entry.subject)])}.`,
  },
});

const complexity: Adviser = ({ raw }) => {
  if (raw.exceeded !== "crap") return { action: "Simplify" };
  if (raw.coverage_source === "istanbul") return { action: "Add tests, or simplify" };
  return check("Check their tests", {
    why: "Fallow only guesses that tests miss them.",
    settle: "To know, add --coverage ISTANBUL.json.",
  });
};

const ADVISERS: Readonly<Record<string, Adviser>> = {
  "unused-file": unusedFile,
  "unused-dependency": unusedDependency,
  "unused-dev-dependency": unusedDependency,
  "unused-optional-dependency": unusedDependency,
  "unused-class-member": unusedMember,
  "unused-protected-class-member": unusedMember,
  "unused-enum-member": (entry, { config }) => unreadUsers(entry, config) ?? {},
  "unused-store-member": (entry, { config }) => unreadUsers(entry, config) ?? {},
  "unused-export": unusedExport,
  "unused-type": unusedExport,
  "duplicate-export": duplicateExport,
  "unresolved-import": unresolvedImport,
  "high-complexity": complexity,
};
