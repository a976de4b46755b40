import { ALLOW } from "../../ruling.ts";
import type { RuleTable } from "../../shell/call.ts";
import { orAlone, reads, verbs, withOptions, writes, writesUnless } from "../../shell/rules.ts";
import { runner } from "../wrappers.ts";
import { leavesLockFile } from "./lock-file.ts";

const PIP_OPTIONS = "-qv --quiet --verbose --isolated --no-color --disable-pip-version-check --no-cache-dir";

const pipQuery = withOptions({
  reads: `${PIP_OPTIONS} -eflou -r= --outdated --uptodate --editable --local --user --pre --not-required --files --all
    --exclude-editable --include-editable --json --format= --exclude= --path= --requirement=`,
  writes: "--log= --log-file= --local-log=",
});

const pip = verbs(
  { reads: PIP_OPTIONS },
  {
    "list show freeze check inspect debug help": pipQuery,
    index: verbs({}, { versions: pipQuery }),
    config: verbs({}, { "list get debug": pipQuery, "set unset edit": writes }),
    cache: verbs({}, { "dir info list": pipQuery, "purge remove": writes }),
    "install uninstall download wheel lock": writes,
  },
);

const UV_OPTIONS = "-nqv --quiet --verbose --offline --no-cache --no-progress --color=";

const uvQuery = withOptions({
  reads: `${UV_OPTIONS} -ef -d= --outdated --editable --exclude-editable --files --strict --system --invert --no-dedupe
    --only-installed --all-versions --show-paths --show-version-specifiers --format= --exclude= --depth= --package=
    --prune=`,
});

const uvTree = withOptions(
  {
    reads: `${UV_OPTIONS} -d= --locked --frozen --universal --invert --outdated --no-dedupe --no-dev --only-dev
      --all-groups --depth= --package= --prune= --group=`,
    writes: "-U -P= --upgrade --upgrade-package=",
  },
  leavesLockFile("pyproject.toml", "uv.lock"),
);

const PROJECT_VERBS: RuleTable = {
  "add remove sync lock install update init venv build publish": writesUnless(/^--check$/),
  run: runner,
};

const uv = verbs(
  { reads: UV_OPTIONS, asks: "--directory= --project=" },
  {
    ...PROJECT_VERBS,
    help: reads,
    tree: uvTree,
    pip: verbs({}, { "list show freeze tree check": uvQuery, "install uninstall sync": writes }),
    "python tool": verbs({}, { "list dir": uvQuery, "install uninstall upgrade": writes, run: runner }),
    cache: verbs({}, { "dir size": uvQuery, "clean prune": writes }),
    self: verbs({}, { version: uvQuery, update: writes }),
    version: withOptions({ reads: "--short --frozen --output-format=", writes: "--bump=" }, ({ operands }, call) =>
      operands.length === 0 ? ALLOW : writes(call),
    ),
  },
);

export const PYTHON_PACKAGES: RuleTable = {
  "pip pip3": orAlone("-V", pip),
  pipx: verbs({ reads: "-q --quiet" }, { "install uninstall upgrade inject": writes }),
  uv: orAlone("-V", uv),
  uvx: runner,
  "poetry pipenv pdm": verbs({ reads: "-qn -C= --quiet --no-interaction --directory=" }, PROJECT_VERBS),
};
