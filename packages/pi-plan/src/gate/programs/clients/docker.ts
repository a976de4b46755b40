// `run`, `exec`, `build` and `up` are not listed, and so ask: a project's tests may need them.

import type { RuleTable } from "../../shell/call.ts";
import { orAlone, reads, subcommands, verbs, withOptions, writes } from "../../shell/rules.ts";

const CHANGES = "rm rmi remove prune create kill stop start restart pause unpause rename tag push pull load import";

const composeQuery = withOptions({
  reads: `-afqt -n= --all --quiet --follow --timestamps --services --volumes --images --profiles --no-color --no-trunc
    --no-log-prefix --no-interpolate --short --tail= --since= --until= --format= --filter= --status= --index=`,
  writes: "-o= --output=",
});

const compose = verbs(
  { reads: "-fp= --file= --project-name= --project-directory= --profile= --env-file= --ansi=" },
  { "ps ls logs config images top port version": composeQuery, [`${CHANGES} down cp`]: writes },
);

// No option of these verbs writes. Those that pick another daemon or configuration must come before the verb.
const docker = verbs(
  { reads: "-c= --context=" },
  {
    "ps images inspect logs history top port diff stats info version search": reads,
    "container image volume network context system manifest": subcommands({
      "ls list ps inspect logs history top port diff stats df info show version": reads,
      [`${CHANGES} connect disconnect use`]: writes,
    }),
    compose,
    [`${CHANGES} commit update login logout`]: writes,
  },
);

export const DOCKER: RuleTable = {
  docker: orAlone("-v", docker),
  "docker-compose": compose,
};
