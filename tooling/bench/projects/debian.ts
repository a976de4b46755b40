import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeOnce, testdir } from "../../testkit/index.ts";

/** Options for apt that give it the system's Debian mirrors as sources too, and change nothing of the system's. */
function privateApt(): string[] {
  const folder = testdir();
  mkdirSync(join(folder, "lists/partial"), { recursive: true });
  const mirrors = readFileSync("/etc/apt/sources.list.d/debian.sources", "utf8");
  writeFileSync(join(folder, "debian.sources"), mirrors.replaceAll(/^Types: .*/gm, "Types: deb-src"));
  const settings = [
    `Dir::Etc::SourceParts=${folder}`,
    "Dir::Etc::SourceList=/dev/null",
    `Dir::State::Lists=${folder}/lists`,
    `Dir::Cache=${folder}`,
  ];
  return settings.flatMap((setting) => ["-o", setting]);
}

/** The unpacked source package `name`, with Debian's patches. */
export function debianSource(name: string): string {
  const folder = makeOnce(`debian-source-${name}`, (cwd) => {
    const options = privateApt();
    execFileSync("apt-get", [...options, "update"], { stdio: "pipe" });
    execFileSync("apt-get", [...options, "source", "--download-only", name], { cwd, stdio: "pipe" });
    execFileSync("sh", ["-c", "dpkg-source -x *.dsc source && rm -rf source/debian source/.pc"], {
      cwd,
      stdio: "pipe",
    });
  });
  return join(folder, "source");
}

/** The files of the binary package `name`, which is not installed. */
export function debianFiles(name: string): string {
  return makeOnce(`debian-${name}`, (cwd) => {
    execFileSync("apt-get", ["download", name], { cwd, stdio: "pipe" });
    execFileSync("sh", ["-c", "dpkg-deb -x *.deb ."], { cwd });
  });
}
