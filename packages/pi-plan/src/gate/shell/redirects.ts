import type { Redirect } from "unbash";
import { ALLOW, block, confirm, type Ruling } from "../ruling.ts";
import { isSink } from "./argument.ts";
import type { Variables } from "./variables.ts";
import { argumentOf } from "./words.ts";

export function judgeRedirect({ operator, descriptor, target }: Redirect, variables: Variables): Ruling {
  if (!target) return confirm("a redirection has no target");
  const file = argumentOf(target, variables);
  if (operator === "<" || operator === "<&") {
    // On Linux, a later `>/dev/stdout` would reopen that file for writing.
    const replacesOutput = descriptor?.type === "FileDescriptor" && (descriptor.value === 1 || descriptor.value === 2);
    if (replacesOutput) return confirm("it points an output stream at an input");
    return /^\/dev\/(?:tcp|udp)\//.test(file.sketch) ? confirm("it opens a network connection") : ALLOW;
  }
  if (operator === ">&" && (file.value === undefined || /^\d*-?$/.test(file.value))) {
    return /^[12-]$/.test(file.sketch) ? ALLOW : confirm(`it is not known where ${target.text} leads`);
  }
  return isSink(file) ? ALLOW : block(`the redirection writes to ${target.text}`);
}
