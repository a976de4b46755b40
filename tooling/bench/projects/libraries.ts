// One real library, with its tests, for each of Go, Rust, Java, C and C++.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { commitFiles, makeOnce, mavenProject, writeFiles } from "../../testkit/index.ts";
import { debianFiles, debianSource } from "./debian.ts";
import { failureOf, type Project, repositoryOf } from "./project.ts";

export function logrus(): Project {
  const files = debianFiles("golang-github-sirupsen-logrus-dev");
  const cwd = repositoryOf(join(files, "usr/share/gocode/src/github.com/sirupsen/logrus"));
  execFileSync("go", ["mod", "download"], { cwd });
  commitFiles(cwd, {});
  // The builds for other systems see the files behind build tags.
  const check = "go test ./... && GOOS=windows go build ./... && GOOS=darwin go build ./...";
  return { title: "logrus", cwd, sources: ["*.go", ":!*_test.go"], problems: () => failureOf(cwd, check) };
}

export function semver(): Project {
  const version = "1.0.23";
  const vendored = makeOnce(`semver@${version}`, (cwd) => {
    const manifest = `[package]\nname = "fetch"\n[dependencies]\nsemver = "=${version}"\n`;
    writeFiles(cwd, { "Cargo.toml": manifest, "src/lib.rs": "" });
    execFileSync("cargo", ["vendor"], { cwd, stdio: "pipe" });
  });
  const cwd = repositoryOf(join(vendored, "vendor/semver"));
  rmSync(join(cwd, ".cargo-checksum.json"));
  execFileSync("cargo", ["fetch"], { cwd, stdio: "pipe" });
  commitFiles(cwd, { ".gitignore": "target/\n" });
  // The examples in its documentation are tests too, and one module is behind a feature.
  const check = "cargo test --quiet --all-features";
  return { title: `semver ${version}`, cwd, sources: ["src/*.rs"], problems: () => failureOf(cwd, check) };
}

export function commonsCli(): Project {
  const version = "1.5.0";
  const unpacked = makeOnce(`commons-cli@${version}`, (cwd) => {
    for (const [classifier, folder] of Object.entries({ sources: "main", "test-sources": "test" })) {
      const artifact = `-Dartifact=commons-cli:commons-cli:${version}:jar:${classifier}`;
      const goal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:unpack";
      execFileSync("mvn", ["--quiet", "--batch-mode", goal, artifact, `-DoutputDirectory=project/src/${folder}/java`], {
        cwd,
      });
    }
  });
  const cwd = repositoryOf(join(unpacked, "project"));
  commitFiles(cwd, mavenProject({ "src/test/resources/org/apache/commons/cli/existing-readable.file": "" }));
  return {
    title: `Commons CLI ${version}`,
    cwd,
    sources: ["src/main/*.java"],
    problems: () => failureOf(cwd, "rm -rf target && mvn --batch-mode test", /Tests run: \d{3}/),
  };
}

function cmakeProject(name: string, sources: string[], options: string[]): Project {
  const cwd = repositoryOf(debianSource(name));
  commitFiles(cwd, { ".gitignore": "build/\n.cache/\nresources/out/\n" });
  execFileSync("cmake", ["-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", ...options], { cwd, stdio: "pipe" });
  const check = "cmake --build build --parallel 2 >/dev/null && ctest --test-dir build --no-tests=error";
  return { title: name, cwd, sources, problems: () => failureOf(cwd, check) };
}

export function cjson(): Project {
  return cmakeProject("cjson", ["cJSON*.c", "cJSON*.h"], ["-DENABLE_CJSON_UTILS=ON"]);
}

export function tinyxml2(): Project {
  return cmakeProject("tinyxml2", ["tinyxml2.cpp", "tinyxml2.h"], []);
}
