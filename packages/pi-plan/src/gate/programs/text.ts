import { ALLOW, confirm } from "../ruling.ts";
import { literal } from "../shell/argument.ts";
import type { RuleTable } from "../shell/call.ts";
import { reads, secondOperandIsOutput, unproven, withOptions } from "../shell/rules.ts";

const xxd = withOptions({ reads: "-abCdeEipru -cglnos=", stopsAtOperand: true }, secondOperandIsOutput);

const xmllint = withOptions({
  reads: "--format --noout --html --recover --noblanks --nonet --nowarning --c14n --valid --xpath= --schema= --encode=",
  asks: "--shell",
  writes: "-o= --output=",
});

export const TEXT: RuleTable = {
  "cat tac head tail nl wc cut paste join comm tr rev fold fmt expand unexpand pr column colrm look tsort clear": reads,
  "od hexdump hd strings base32 basenc numfmt seq expr factor bc yes cmp diff readelf": reads,
  // No option of jq writes, and its language has no way to write or to run a program.
  jq: reads,
  sort: withOptions({
    reads: `-bdfgiMhnRrVcCmsuz -kSt= --ignore-leading-blanks --dictionary-order --ignore-case --general-numeric-sort
      --ignore-nonprinting --month-sort --human-numeric-sort --numeric-sort --random-sort --random-source= --reverse
      --sort= --version-sort --batch-size= --check=? --debug --files0-from= --key= --merge --stable --buffer-size=
      --field-separator= --parallel= --unique --zero-terminated`,
    asks: "-T= --temporary-directory= --compress-program=",
    writes: "-o= --output=",
    abbreviates: true,
  }),
  uniq: withOptions(
    {
      reads: `-cdDiuz -fsw= --count --repeated --all-repeated=? --group=? --ignore-case --unique --zero-terminated
        --skip-fields= --skip-chars= --check-chars=`,
      abbreviates: true,
      counts: true,
    },
    secondOperandIsOutput,
  ),
  shuf: withOptions({
    reads: "-erz -in= --echo --repeat --zero-terminated --input-range= --head-count= --random-source=",
    writes: "-o= --output=",
    abbreviates: true,
  }),
  // The `-o` is BSD's.
  base64: withOptions({ reads: "-dDi -wb= --decode --ignore-garbage --wrap=", writes: "-o= --output=" }),
  iconv: withOptions({ reads: "-cls -ft= --list --silent --from-code= --to-code=", writes: "-o= --output=" }),
  // It has no bundles: `-ps` and `-cols` are spellings of `-p` and `-c`.
  xxd: (call) => {
    const args = call.args.map((arg) => (arg.value === "-ps" ? literal("-p") : arg));
    return args.some(({ sketch }) => /^-[a-z]{2}/i.test(sketch)) ? unproven(call) : xxd({ ...call, args });
  },
  "diff3 sdiff": withOptions({
    reads: "-aAeEimsTxX3bBWl -Lw= --text --merge --suppress-common-lines --width= --label=",
    asks: "--diff-program=",
    writes: "-o= --output=",
  }),
  // Without a terminal they copy their input, but a `+command` still runs.
  "less more": withOptions({ reads: "-FNRrSXiIEnms", writes: "-oO= --log-file= --LOG-FILE=" }, ({ operands }, call) =>
    operands.some(({ value }) => value === undefined || value.startsWith("+")) ? unproven(call) : ALLOW,
  ),
  "bat batcat": withOptions(
    {
      reads: `-ApnPs -lrH= --plain --number --show-all --no-pager --language= --line-range= --highlight-line= --style=
        --color= --theme= --wrap= --tabs= --decorations= --paging=`,
      asks: "--pager=",
    },
    (parsed, call) =>
      parsed.operands[0]?.value === "cache" || parsed.valuesOf("--paging").some(({ value }) => value !== "never")
        ? unproven(call)
        : ALLOW,
  ),
  yq: withOptions(
    {
      reads: `-rcejnyNPCM -opI= --raw-output --unwrapScalar --exit-status --null-input --no-doc --prettyPrint
        --no-colors --output-format= --input-format= --indent=`,
      asks: "-s",
      writes: "-i --inplace --in-place --split-exp=",
    },
    ({ operands }) =>
      operands.some(({ sketch }) => /\bsystem\b/.test(sketch))
        ? confirm("this yq expression can run a program")
        : ALLOW,
  ),
  ptx: withOptions({ reads: "-AfrtORT -FMSWbgiow=", asks: "-G --traditional" }),
  // Its long options take one dash or two, so `-output` must not be read as a bundle.
  xmllint: (call) => {
    const args = call.args.map((arg) => (/^-[a-z]{2}/.test(arg.value ?? "") ? literal(`-${arg.value}`) : arg));
    return xmllint({ ...call, args });
  },
};
