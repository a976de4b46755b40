import { readFileSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { join } from "node:path";
import type { Files } from "./files.ts";
import { CACHE } from "./paths.ts";

/** Java asks the system for the user's home, whatever `HOME` says. */
export const MAVEN_REPOSITORY: string = join(userInfo().homedir, ".m2/repository");

/** Where `.ci/install` puts Gradle. jdtls would download one otherwise. */
export const GRADLE_HOME: string = join(CACHE, "programs/gradle/share/gradle-9.3.1");

function inherited(...names: string[]): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => names.includes(name)));
}

/** Lets toolchains find themselves and their caches under a throwaway `HOME`, and keeps them off the network. */
export const TOOLCHAIN_ENV: NodeJS.ProcessEnv = {
  RUSTUP_HOME: join(homedir(), ".rustup"),
  RUSTUP_AUTO_INSTALL: "0",
  CARGO_HOME: join(homedir(), ".cargo"),
  CARGO_NET_OFFLINE: "true",
  // An empty cache costs each test a build of Go's standard library.
  GOCACHE: join(homedir(), ".cache/go-build"),
  GOPLSCACHE: join(CACHE, "gopls"),
  GOMODCACHE: join(homedir(), "go/pkg/mod"),
  GOPROXY: "off",
  GOTOOLCHAIN: "local",
  UV_OFFLINE: "1",
  ...inherited("RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "RUST_SRC_PATH", "CARGO_HOME"),
  ...inherited("GOROOT", "GOCACHE", "GOMODCACHE", "JAVA_HOME", "CONDA_PREFIX", "PYENV_ROOT"),
};

/** A Maven project of `files`, with JUnit 4. It builds offline, from what `.ci/install` has fetched. */
export function mavenProject(files: Files): Files {
  return {
    "pom.xml": readFileSync(join(import.meta.dirname, "maven/pom.xml")),
    ".mvn/maven.config": "--offline\n",
    ".mvn/jvm.config": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC\n",
    ".gitignore": "target/\n",
    ...files,
  };
}
