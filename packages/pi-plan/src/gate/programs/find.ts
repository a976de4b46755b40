import { ALLOW, block, confirm, type Ruling, strictest } from "../ruling.ts";
import { type Argument, fill, supplied, words } from "../shell/argument.ts";
import type { ProgramCall, ProgramRule } from "../shell/call.ts";
import { hiddenOption } from "../shell/rules.ts";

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

export const find: ProgramRule = (call) => {
  const rulings: Ruling[] = [];
  const rest = call.args.toReversed();
  for (let argument = rest.pop(); argument; argument = rest.pop()) {
    const { value } = argument;
    if (!argument.mayBeOption || FLAGS.has(value ?? "")) continue;
    if (value === undefined) rulings.push(hiddenOption(call.name));
    else if (WRITING.has(value)) rulings.push(block(`${call.name} ${value} makes changes`));
    else if (RUNNING.has(value)) rulings.push(judgeAction(rest, call));
    else if (TESTS_WITH_VALUE.has(value) || /^-newer[aBcm][aBcmt]$/.test(value)) {
      if (rest.pop()?.single === false) rulings.push(hiddenOption(call.name));
    } else rulings.push(confirm(`${value} is not a known read-only option of ${call.name}`));
  }
  return strictest(rulings);
};

/** Takes the command of an `-exec` off the reversed arguments. */
function judgeAction(rest: Argument[], call: ProgramCall): Ruling {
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
