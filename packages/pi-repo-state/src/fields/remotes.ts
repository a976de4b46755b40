import { oneLine } from "pi-workbench-core/host/text";
import { type Git, listSome, showName } from "../field.ts";

export interface Remote {
  name: string;
  /** Without credentials. */
  address: string;
}

/** `origin` first. */
export async function readRemotes(git: Git): Promise<Remote[]> {
  // A remote without an address to fetch from has a line with its name alone.
  const lines = (await git.output("remote", "--verbose")).matchAll(/^([^\t\n]+)\t(?:(.*) \(fetch\)|$)/gm);
  return [...lines]
    .map(([, name = "", url]) => ({ name, address: url ? oneLine(publicAddress(url), 160) : "no fetch address" }))
    .sort((a, b) => Number(b.name === "origin") - Number(a.name === "origin"));
}

export function describeRemotes(remotes: Remote[]): string {
  return listSome(remotes.map(({ name, address }) => `${address} (${showName(name)})`)) || "none";
}

/** The host and path alone. People paste passwords unescaped, which a URL parser would take for part of the path. */
export function publicAddress(url: string): string {
  const helper = /^[\w+.-]+::/.exec(url)?.[0];
  if (helper) return `${helper}…`;
  if (/^(?:[./~\\]|[a-z]:[\\/])/i.test(url)) return url;
  // Either side of this `@` could be the secret.
  if (/[?#].*@/.test(url)) return "(address hidden)";
  const scheme = /^[\w+.-]+:\/\//.exec(url)?.[0] ?? "";
  const address = url.slice(Math.max(scheme.length, url.lastIndexOf("@") + 1)).replace(/[?#].*/, "");
  return (scheme ? address : address.replace(/:\/?/, "/")).replace(/(?:\.git)?\/?$/, "");
}
