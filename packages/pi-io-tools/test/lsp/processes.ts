import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** The ids of the language servers that run in a test's folder, or that `parent` started. Linux only. */
export function serversIn(folder, parent) {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const isChild = readFileSync(`/proc/${pid}/status`, "utf8").includes(`PPid:\t${parent}\n`);
      const isOurs = /^\d+$/.test(pid) && (isChild || readlinkSync(`/proc/${pid}/cwd`) === folder);
      return isOurs && readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("--stdio") ? Number(pid) : [];
    } catch {
      return [];
    }
  });
}

/** All that runs in a test's folder, Pi included. Linux only. */
export function processesIn(folder) {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      if (!/^\d+$/.test(pid) || readlinkSync(`/proc/${pid}/cwd`) !== folder) return [];
      return { pid: Number(pid), command: readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ") };
    } catch {
      return [];
    }
  });
}
