// Any verb takes the global options, some of which write files or name a program, so every option must be listed.

import { ALLOW } from "../../ruling.ts";
import type { ProgramRule } from "../../shell/call.ts";
import { unproven, verbs, withOptions, writes } from "../../shell/rules.ts";

const GLOBAL = "-n= --namespace= --context= --cluster= --request-timeout=";

const QUERY = `${GLOBAL} -Aw -Lclo= --all-namespaces --watch --no-headers --show-labels --show-kind --show-events
  --ignore-not-found --recursive --containers --all-containers --previous --follow --timestamps --prefix --client --short
  --minify --list --namespaced --output= --selector= --field-selector= --label-columns= --sort-by= --template=
  --container= --tail= --since= --since-time= --limit-bytes= --api-group= --api-version= --verbs= --for= --types=
  --revision= --timeout= --chunk-size=`;

const query = withOptions({ reads: QUERY });

function topic(reading: string, writing: string): ProgramRule {
  return verbs({ reads: GLOBAL }, { [reading]: query, [writing]: writes });
}

export const kubectl: ProgramRule = verbs(
  { reads: GLOBAL },
  {
    "get describe explain top events version api-resources api-versions": query,
    // Elsewhere `-f` names a file or a URL.
    logs: withOptions({ reads: `${QUERY} -fp` }),
    "cluster-info": withOptions({ reads: GLOBAL }, ({ operands }, call) =>
      operands.length === 0 ? ALLOW : unproven(call),
    ),
    config: topic(
      "view current-context get-contexts get-clusters get-users",
      `use use-context set unset set-context set-cluster set-credentials rename-context delete-context delete-cluster
        delete-user`,
    ),
    rollout: topic("history status", "restart undo pause resume"),
    auth: topic("can-i whoami", "reconcile"),
    "apply create delete edit patch replace scale autoscale expose run set label annotate taint drain cordon uncordon":
      writes,
  },
);
