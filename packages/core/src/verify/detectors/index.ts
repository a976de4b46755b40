import { cargo } from "./cargo.ts";
import type { Detector } from "./detector.ts";
import { go } from "./go.ts";
import { gradle, maven } from "./jvm.ts";
import { pytest } from "./pytest.ts";
import { just, make } from "./recipes.ts";
import { packageScripts } from "./scripts.ts";

/** Where two serve one language in one folder, the earlier is taken. */
export const DETECTORS: readonly Detector[] = [packageScripts, pytest, go, cargo, maven, gradle, make, just];
