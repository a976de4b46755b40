/** How to start a server, and the name and version that results give for it. */
export interface ServerProgram {
  name: string;
  command: string[];
  /** Added to the environment. */
  env?: NodeJS.ProcessEnv | undefined;
}

/** What a spec may wait on. */
export interface ServerEvents {
  /** Resolves at the next notification of this method that passes `test`. */
  notified<P>(method: string, test: (params: P) => boolean): Promise<void>;
}

/** All that differs between language servers. */
export interface ServerSpec {
  /** `missing` says what is not installed, and how to get it. */
  locate(root: string): ServerProgram | { missing: string };
  /** Files that mark the top of a project outside any repository. */
  rootMarkers: string[];
  /** The protocol's id for a file's language. */
  languageId(path: string): string;
  isSource(path: string): boolean;
  initializationOptions?: object;
  settings(root: string, section: string | undefined): object;
  /** Resolves once answers are whole. It is required, because early ones are partial and do not say so. */
  ready(events: ServerEvents): Promise<void>;
  /** The same after files were created or deleted, for a server that takes its time over those. */
  rescanned?(events: ServerEvents): Promise<void>;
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
