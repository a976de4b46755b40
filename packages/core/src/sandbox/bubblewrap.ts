import { type Mount, planMounts, type ViewedTree } from "./mounts.ts";

const ISOLATION = [
  ["--ro-bind", "/", "/"],
  ["--dev", "/dev"],
  ["--proc", "/proc"],
  // Its own processes, users and network, in which loopback is up.
  ["--unshare-all"],
  // Root would otherwise keep the power to undo the mounts.
  ["--cap-drop", "ALL"],
  // With no controlling terminal, it cannot type into the user's.
  ["--new-session"],
  ["--die-with-parent"],
].flat();

/** The arguments of `bwrap` that run `command` in a view. The environment is the caller's to clean. */
export function bubblewrapArguments(tree: ViewedTree, cwd: string, command: readonly string[]): string[] {
  return [...ISOLATION, ...planMounts(tree).flatMap(mountArguments), "--chdir", cwd, "--", ...command];
}

function mountArguments(mount: Mount): string[] {
  const { path } = mount;
  switch (mount.kind) {
    case "overlay": {
      const sources = mount.layer ? [path, mount.layer] : [path];
      return [...sources.flatMap((source) => ["--overlay-src", source]), "--tmp-overlay", path];
    }
    case "empty-folder":
      return ["--tmpfs", path];
    case "empty-file":
      // Without --dev-bind it could not be opened, and a tool that finds its settings unreadable gives up.
      return ["--dev-bind", "/dev/null", path];
    case "read-only":
      return ["--ro-bind-try", path, path];
  }
}
