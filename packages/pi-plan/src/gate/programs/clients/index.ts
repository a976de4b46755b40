// Package managers and the clients of services. Each has verbs that only read, and verbs that write.

import type { RuleTable } from "../../shell/call.ts";
import { cargo } from "./cargo.ts";
import { DOCKER } from "./docker.ts";
import { gh } from "./gh.ts";
import { go } from "./go.ts";
import { kubectl } from "./kubectl.ts";
import { NODE_PACKAGES } from "./node-packages.ts";
import { PYTHON_PACKAGES } from "./python-packages.ts";

export const CLIENTS: RuleTable = { ...DOCKER, ...NODE_PACKAGES, ...PYTHON_PACKAGES, cargo, gh, go, kubectl };
