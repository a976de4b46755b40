import type { Checked } from "./client.ts";

/** What a server is started for. */
export interface Launch {
  root: string;
  files: readonly string[];
  /** Names its caches. Every copy of one project has the same, and not the project's own. */
  cacheKey: string;
  /** For a server that can run the project's code: why it must not, and the way out. */
  distrust: string | undefined;
  /** The programs that the settings name, by their usual names. */
  programs: Readonly<Record<string, string>>;
  signal: AbortSignal | undefined;
}

/** How to start a server, and the name and version that results give for it. */
export interface ServerProgram {
  name: string;
  command: string[];
  /** Added to the environment. */
  env?: NodeJS.ProcessEnv | undefined;
  /** The top of each module. By default the project is one. */
  folders?: string[];
  /** Its configuration, where that depends on the launch. */
  options?: object;
  /** Why its answers will not be whole, and the way out. */
  problem?: string | undefined;
  /** Called once it has ended. */
  cleanUp?(): void;
}

export type Located = ServerProgram | { missing: string };

/** What a spec may wait on. */
export interface ServerEvents {
  /** Resolves at the next notification of this method that passes `test`. */
  notified<P>(method: string, test: (params: P) => boolean): Promise<void>;
  /** Calls `listener` at each notification of a method, until the returned function is called. */
  listen<P>(method: string, listener: (params: P) => void): () => void;
  request<T>(method: string, params: object, signal: AbortSignal | undefined): Promise<T>;
}

/** A command that finds errors which the server does not, in the files as they are on disk. */
export interface ProjectCheck {
  name: string;
  run(launch: Launch): Promise<Checked>;
}

/** All that differs between language servers. */
export interface ServerSpec {
  /** `missing` says what is not installed, and how to get it. */
  locate(launch: Launch): Located | Promise<Located>;
  /** Whether loading a project can run its build scripts, macros or plugins. Only then is `distrust` looked up. */
  runsProjectCode?: boolean;
  /** Files that mark the top of a project outside any repository. */
  rootMarkers: string[];
  /** The protocol's id for a file's language. */
  languageId(path: string): string;
  isSource(path: string): boolean;
  initializationOptions?: object;
  settings(root: string, section: string | undefined, program: ServerProgram): object | null;
  /** Resolves once answers are whole. It is required, because early ones are partial and do not say so. */
  ready(events: ServerEvents): Promise<void>;
  /** The same after files were created or deleted, for a server that takes its time over those. */
  rescanned?(events: ServerEvents): Promise<void>;
  /** Passes on what the server says against its own answers, in all or in one folder, and `undefined` once that is mended. */
  watchHealth?(events: ServerEvents, report: (problem: string | undefined, folder?: string) => void): void;
  /** Why its answers for one file are guesses, and the way out. */
  problemWith?(root: string, path: string): string | undefined;
  /** Whether a question at the start of a name would be taken for one about the sign before it. */
  asksInsideNames?: boolean;
  /** Whether it refuses to answer for code that it has not loaded, where others answer with nothing. */
  refusesUnknownCode?: boolean;
  /** For a server that builds each open file apart, and goes on using the old text of these files there. */
  isIncluded?(path: string): boolean;
  /** For a server whose pushes have no version: makes it check a file now. */
  recheck?(events: ServerEvents, uri: string, signal: AbortSignal | undefined): Promise<unknown>;
  projectCheck?: ProjectCheck;
  /** It costs too much to start before it is needed. */
  isHeavy?: boolean;
  diagnostics: "pull" | "push";
  /** For a server that leaves some files unchecked: a text that it does check, with `addedLines` more at the top. */
  checkable?(path: string, text: string): { text: string; addedLines: number };
  /** Of the errors found in a `checkable` text, those that are faults even if the project does not check that file. */
  reliableErrors?<E extends { code: string; message: string }>(path: string, text: string, errors: E[]): E[];
  /** Whether only the first place of a definition is the binding's own. */
  firstDefinitionOnly?: boolean;
  /** Names of files whose change calls for a fresh server. */
  configuration: RegExp;
  /** Paths from the root that change when a dependency is installed, though they are in no file set. */
  installMarks: string[];
  /** Texts that the server should see in place of configuration files. */
  overlays?(configurations: readonly string[]): Map<string, string>;
  /** What decides how a file's imports resolve. */
  authority(root: string, path: string): string;
}
