import { type Argument, fill, supplied, words } from "../shell/argument.ts";
import type { Call, Rule } from "../shell/call.ts";
import { hiddenOption } from "../shell/rules.ts";
import { ALLOW, block, confirm, strictest, type Verdict } from "../verdict.ts";

const FLAGS = new Set(
  words(`-H -L -P -E -d -s -x -O1 -O2 -O3 -a -and -o -or -not -depth -daystart -follow -mount -xdev -noleaf -nowarn -warn
    -ignore_readdir_race -empty -executable -readable -writable -false -true -nogroup -nouser -ls -print -print0
    -prune -quit`),
);
const TESTS_WITH_VALUE = new Set(
  words(`-maxdepth -mindepth -regextype -amin -anewer -atime -cmin -cnewer -ctime -mmin -mtime -newer -used -fstype -gid
    -group -uid -user -inum -links -samefile -size -perm -type -xtype -name -iname -path -ipath -wholename -iwholename
    -lname -ilname -regex -iregex -context -printf`),
);
const WRITING = new Set(words("-delete -fprint -fprint0 -fprintf -fls"));
const RUNNING = new Set(words("-exec -execdir -ok -okdir"));

export const find: Rule = (call) => {
  const verdicts: Verdict[] = [];
  const rest = call.args.toReversed();
  for (let argument = rest.pop(); argument; argument = rest.pop()) {
    const { value } = argument;
    if (!argument.mayBeOption || FLAGS.has(value ?? "")) continue;
    if (value === undefined) verdicts.push(hiddenOption(call.name));
    else if (WRITING.has(value)) verdicts.push(block(`${call.name} ${value} makes changes`));
    else if (RUNNING.has(value)) verdicts.push(judgeAction(rest, call));
    else if (TESTS_WITH_VALUE.has(value) || /^-newer[aBcm][aBcmt]$/.test(value)) {
      if (rest.pop()?.single === false) verdicts.push(hiddenOption(call.name));
    } else verdicts.push(confirm(`${value} is not a known read-only option of ${call.name}`));
  }
  return strictest(verdicts);
};

/** Takes the command of an `-exec` off the reversed arguments. */
function judgeAction(rest: Argument[], call: Call): Verdict {
  const command: Argument[] = [];
  let next = rest.pop();
  while (next && next.value !== ";" && !(next.value === "+" && command.at(-1)?.value === "{}")) {
    command.push(next);
    next = rest.pop();
  }
  // Every path begins with a starting point, and none of those begins with a dash.
  const path = supplied({ single: next?.value === ";", mayBeOption: false });
  // An unknown word could be the `;`, which would hand the words after it back to find.
  const doubt = command.findIndex(({ value }) => value === undefined);
  const mayEndEarly = doubt >= 0 && command.slice(doubt).some((arg, i) => arg.mayBeOption && (i > 0 || !arg.single));
  return strictest([
    call.run(command.map((argument) => fill(argument, "{}", path))),
    mayEndEarly ? hiddenOption(call.name) : ALLOW,
  ]);
}
