import { oneLine } from "pi-workbench-core/host/text";
import type { Git } from "../field.ts";

export interface Remote {
  name: string;
  /** Without credentials. */
  address: string;
}

/** `origin` first. */
export async function readRemotes(git: Git): Promise<Remote[]> {
  const lines = (await git("remote", "--verbose")).matchAll(/^(\S+)\t(.*) \(fetch\)/gm);
  return [...lines]
    .map(([, name = "", url = ""]) => ({ name, address: oneLine(publicAddress(url), 160) }))
    .sort((a, b) => Number(b.name === "origin") - Number(a.name === "origin"));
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
