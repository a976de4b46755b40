import { countOf } from "pi-workbench-core/host";
import { DEFAULT_CONFIG, settingIn } from "../reports/config-setting.ts";
import { words } from "../reports/json.ts";
import type { Degradation, Report } from "../reports/model.ts";

const MAX_NAMED = 3;
const FIXTURES = /(?:^|\/)((?:__)?fixtures(?:__)?)\//;

type Warned = Pick<Report, "degradations" | "isUnfolded" | "run">;

/** A report's warnings, with one sentence for all the files that share a cause. */
export function warningsOf({ degradations, isUnfolded, run }: Warned): string[] {
  const causes = Map.groupBy(degradations, ({ cause, message }) => (isUnfolded || !cause ? message : cause));
  return [...causes].map(([cause, same]) =>
    same.length > 1 ? summarise(cause, same, run.configFile) : (same[0]?.message ?? ""),
  );
}

function summarise(cause: string, same: Degradation[], config = DEFAULT_CONFIG): string {
  const paths = same.map(({ path = "" }) => path);
  // Files that are broken on purpose matter least, and one pattern settles them all.
  const { real = [], fixtures = [] } = Object.groupBy(paths, (path) => (FIXTURES.test(path) ? "fixtures" : "real"));
  const named = [...real, ...fixtures].slice(0, MAX_NAMED);
  const rest = paths.length > named.length ? ` and ${paths.length - named.length} more (--unfold names each)` : "";
  const folder = FIXTURES.exec(fixtures[0] ?? "")?.[1];
  const remedy = folder
    ? ` ${fixtures.length} are fixtures: set ${settingIn(config, "ignorePatterns", [`**/${folder}/**`])}.`
    : "";
  const what =
    cause === "source-parse-degraded"
      ? `${countOf(paths.length, "file")} did not parse`
      : `${countOf(paths.length, "path")} went unread (${words(cause)})`;
  return `${what}, so what they use can look unused: ${named.join(", ")}${rest}.${remedy}`;
}
