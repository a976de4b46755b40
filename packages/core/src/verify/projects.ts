import { globSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { GitError, gitOutput } from "../git/run.ts";
import { messageOf } from "../host/text.ts";
import type { Detector, Offer, Place } from "./detectors/detector.ts";
import { DETECTORS } from "./detectors/index.ts";
import type { Language } from "./languages.ts";

/** What one detector found in one folder. Plain JSON. */
export interface Project extends Offer {
  folder: string;
  language?: Language;
  /** Why it has no commands, although it may have checks. */
  problem?: string;
}

// A manifest in one of these is someone else's, or a test's input.
const NOT_OURS = /(?:^|\/)(?:node_modules|vendor|testdata|_*fixtures_*|site-packages)\//;

/** Every project under `root` that has a check. */
export async function findProjects(root: string): Promise<Project[]> {
  const files = (await listFiles(root)).filter((path) => !NOT_OURS.test(path));
  return DETECTORS.flatMap((detector) => {
    const marked = files.filter((path) => detector.markers.test(posix.basename(path)));
    const folders = new Set([".", ...marked.map(posix.dirname)]);
    return [...folders].flatMap((folder) => detect(detector, placeOf(root, folder, files)));
  });
}

function detect({ language, detect }: Detector, place: Place): Project[] {
  const { folder } = place;
  try {
    const offer = detect(place);
    return offer ? [{ ...offer, folder, language }] : [];
  } catch (error) {
    return [{ commands: [], folder, language, problem: messageOf(error) }];
  }
}

function placeOf(root: string, folder: string, files: string[]): Place {
  const names = folder === "." ? [] : folder.split("/");
  const prefix = names.map((name) => `${name}/`).join("");
  return {
    folder: join(root, folder),
    parents: names.map((_, depth) => join(root, ...names.slice(0, depth))).reverse(),
    files: () => files.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length)),
  };
}

async function listFiles(root: string): Promise<string[]> {
  try {
    return (await gitOutput(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])).split("\0");
  } catch (error) {
    if (!(error instanceof GitError) || !["not-a-repository", "missing"].includes(error.failure)) throw error;
    // With no ignore rules to go by, the folder may be of any size.
    const paths = globSync(["*", "{test,tests}/*"], { cwd: root });
    return paths.map((path) => path.replaceAll(sep, "/"));
  }
}
