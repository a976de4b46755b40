import { ALLOW, block, strictest } from "../ruling.ts";
import { after } from "../shell/argument.ts";
import type { RuleTable } from "../shell/call.ts";
import { judgeOutputs, reads, unproven, withOptions, writes, writesUnless, writesUnlessDry } from "../shell/rules.ts";

const treeOptions = withOptions({
  reads: `-adlfxqNQpugshDFvtcUriASnCXJ -LPI= --gitignore --ignore-case --matchdirs --prune --noreport --si --du --info
    --inodes --device --dirsfirst --filesfirst --fromfile --charset= --filelimit= --timefmt= --sort= --metafirst --condense`,
  asks: "-R",
});

export const FILES: RuleTable = {
  "ls dir vdir stat du readlink realpath basename dirname pathchk namei lsattr getfacl": reads,
  "cksum sum md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum": reads,
  "rm rmdir unlink shred mv cp ln link install mkdir mkfifo mknod touch truncate fallocate rename trash": writes,
  "chmod chown chgrp chattr setfacl patch scp split csplit sponge dos2unix unix2dos rimraf mkdirp": writes,
  mktemp: writesUnless(/^-u$/),
  rsync: writesUnlessDry,
  tee: withOptions({ reads: "-aip --append --ignore-interrupts --output-error=?" }, ({ operands }) =>
    judgeOutputs("tee", operands),
  ),
  dd: (call) => {
    const outputs = call.args.filter(({ sketch }) => sketch.startsWith("of=")).map((arg) => after(arg, "of=".length));
    const isPlain = call.args.every(
      ({ sketch, single }) => single && /^(?:if|of|bs|ibs|obs|count|skip|status|conv|iflag)=/.test(sketch),
    );
    return strictest([judgeOutputs("dd", outputs), isPlain ? ALLOW : unproven(call)]);
  },
  file: withOptions({
    reads: `-bhiIkLlNnrs0E -efFmP= --brief --mime --mime-type --mime-encoding --extension --keep-going --raw
      --[no-]dereference --no-pad --print0 --special-files --exclude= --files-from= --separator=
      --apple --list --no-buffer --magic-file=`,
    asks: "-zZp --uncompress --uncompress-noreport --preserve-date",
    writes: "-C --compile",
  }),
  tree: (call) => {
    // Its bundles are unlike getopt's: in `-Lo 2 out`, each letter takes the next word.
    const output = call.args.find(({ sketch }) => /^-[a-zA-Z]*o[a-zA-Z]*$/.test(sketch));
    const hidesLetters = call.args.some(({ sketch }) => /^-[a-zA-Z]*[LPI][a-zA-Z]/.test(sketch));
    return strictest([
      output ? block("tree -o makes changes") : ALLOW,
      hidesLetters ? unproven(call) : ALLOW,
      treeOptions(call),
    ]);
  },
  "eza exa": reads,
};
