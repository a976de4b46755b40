import { ALLOW, block, confirm, strictest } from "../ruling.ts";
import type { RuleTable } from "../shell/call.ts";
import { isNotDash, judgeOutputs, reads, unproven, withOptions, writes } from "../shell/rules.ts";

const NETWORK = confirm("it makes a network request, which can change things elsewhere");

const curlOptions = withOptions(
  {
    reads: "-sSLfIikvGgJ -oDcHXduAemwxbF= --output= --dump-header= --cookie-jar=",
    writes: "-O --remote-name --remote-name-all --create-dirs",
  },
  (parsed) =>
    judgeOutputs(
      "curl",
      parsed.valuesOf("-o", "-D", "-c", "--output", "--dump-header", "--cookie-jar").filter(isNotDash),
    ),
);

export const SYSTEM: RuleTable = {
  "uname arch whoami id groups logname users who w tty uptime nproc getconf printenv locale cal sleep": reads,
  "hostid pinky dircolors ps pgrep pidof pstree df free vmstat findmnt netstat getent lscpu lsblk lsb_release sw_vers":
    reads,
  "kill pkill killall": unproven,
  ss: withOptions({ reads: "-altunpxwsHemi46", asks: "-K --kill", writes: "-D= --diag=" }),
  lsof: withOptions({ reads: "-anPt -ipucs=?" }),
  nm: withOptions({ reads: "-aACDglnSuU --demangle=? --defined-only --undefined-only --dynamic --size-sort" }),
  objdump: withOptions({ reads: "-aCdDfhlprRsStTwx -jM= --demangle=? --disassemble=? --no-show-raw-insn" }),
  date: withOptions(
    {
      reads:
        "-uRj -dfrv= -I=? --utc --universal --rfc-email --date= --file= --reference= --iso-8601=? --rfc-3339= --debug",
      writes: "-s= --set=",
    },
    ({ operands }) =>
      operands.every(({ sketch }) => sketch.startsWith("+")) ? ALLOW : confirm("date with an operand sets the clock"),
  ),
  hostname: withOptions(
    { reads: "-sfdiIaA --short --fqdn --long --domain --ip-address --all-ip-addresses" },
    ({ operands }) => (operands.length === 0 ? ALLOW : block("hostname with an operand renames the machine")),
  ),
  curl: (call) => strictest([NETWORK, curlOptions(call)]),
  wget: withOptions({ reads: "-qS -O= --quiet --spider --output-document=" }, (parsed, call) => {
    const outputs = parsed.valuesOf("-O", "--output-document");
    if (outputs.length === 0 && !parsed.has("--spider")) return writes(call);
    return strictest([NETWORK, judgeOutputs("wget", outputs.filter(isNotDash))]);
  }),
};
