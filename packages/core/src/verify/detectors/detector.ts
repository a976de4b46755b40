import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { VerificationCommand } from "../command.ts";
import type { Language } from "../languages.ts";

/** A folder that may hold a project. */
export interface Place {
  folder: string;
  /** The folders above it, up to the top of the repository, the nearest first. */
  parents: string[];
  /** The repository's files under it, from that folder, with forward slashes. */
  files(): string[];
}

/** What a project offers as its check. */
export interface Offer {
  commands: VerificationCommand[];
  /** A guess or a mere linter, to which a `test` target of make or just is preferred. */
  isWeak?: boolean;
  /** Its commands run tools of other languages too, or scripts that may. */
  alsoVouchesFor?: Language[];
  /** The top of the workspace that it belongs to, whose checks are needed as well. */
  workspace?: string;
  /** Its commands run the tests of every member of its workspace. */
  runsMembers?: boolean;
  /** The name by which other projects of the repository use it. */
  name?: string;
  /** The names of the dependencies that it may take from the repository. A change to one of them can break it. */
  uses?: string[];
}

export interface Detector {
  /** Absent for a tool that builds anything, such as make. */
  language?: Language;
  /** The names of the files that make a folder worth a look. The top of the repository always is. */
  markers: RegExp;
  /** Throws when a file that decides the matter is damaged. */
  detect(place: Place): Offer | undefined;
}

export function has(folder: string, ...names: string[]): boolean {
  return names.some((name) => existsSync(join(folder, name)));
}

/** Empty for a file that is not there. */
export function textIn(folder: string, name: string): string {
  return has(folder, name) ? new TextDecoder().decode(readFileSync(join(folder, name))) : "";
}
