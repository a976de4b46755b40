import { ALLOW, block, confirm } from "../ruling.ts";
import { literal } from "../shell/argument.ts";
import type { ProgramRule, RuleTable } from "../shell/call.ts";
import { isNotDash, reads, subcommands, unproven, withOptions, writes, writesUnless } from "../shell/rules.ts";

const tarOptions = withOptions(
  {
    reads: `-tdxcruAOvzjJZapkh -fCTX= --list --diff --compare --extract --get --create --append --update --to-stdout
      --verbose --gzip --gunzip --bzip2 --xz --zstd --auto-compress --wildcards --[no-]anchored --full-time
      --numeric-owner --file= --directory= --exclude= --exclude-from= --files-from= --strip-components=`,
    asks: "-IF= --use-compress-program= --to-command= --checkpoint-action= --rsh-command= --info-script=",
    writes: "-g= --catenate --concatenate --delete --remove-files --index-file= --listed-incremental= --volno-file=",
  },
  (parsed, call) => {
    const archives = parsed.valuesOf("-f", "--file");
    if (parsed.has("-c", "-r", "-u", "-A", "--create", "--append", "--update")) {
      return archives.some(isNotDash) ? block("tar writes an archive") : unproven(call);
    }
    if (parsed.has("-x", "--extract", "--get") && !parsed.has("-O", "--to-stdout")) return block("tar extracts files");
    // `host:file` starts a remote shell.
    const mayBeRemote = archives.some(({ value }) => value === undefined || value.includes(":"));
    return mayBeRemote ? confirm("tar may reach for an archive on another machine") : ALLOW;
  },
);

/** In the traditional form, `tar tfv a.tar`, each letter that needs a value takes the next word. */
const tar: ProgramRule = (call) => {
  const [first, ...rest] = call.args;
  if (first?.value === undefined || first.mayBeOption) {
    return first?.mayBeOption === false ? unproven(call) : tarOptions(call);
  }
  const options = [...first.value].flatMap((letter) => [
    literal(`-${letter}`),
    ...("fCTXIFgb".includes(letter) ? rest.splice(0, 1) : []),
  ]);
  return tarOptions({ ...call, args: [...options, ...rest] });
};

const compressor = withOptions(
  {
    reads: `-cdtlkfnNqrvz0123456789 --stdout --to-stdout --decompress --uncompress --test --list --keep --force --quiet
      --verbose --[no-]name --recursive --best --fast`,
    writes: "-o=",
  },
  (parsed, { name }) =>
    parsed.has("-c", "-t", "-l", "--stdout", "--to-stdout", "--test", "--list") || !parsed.operands.some(isNotDash)
      ? ALLOW
      : block(`${name} writes files`),
);

export const ARCHIVES: RuleTable = {
  "tar gtar": tar,
  "gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd": compressor,
  "zcat gzcat bzcat xzcat zgrep zegrep zfgrep bzgrep xzgrep zdiff zcmp zipinfo": reads,
  zstdcat: withOptions({ reads: "-dcfq", writes: "-o=" }),
  "7z 7za 7zz": subcommands({ "a d e rn u x": writesUnless(/^-so$/) }),
  // After the archive's name, `-l` would be the name of a member to extract.
  unzip: withOptions({ reads: "-lptvzcZ1qaCjon -P=", writes: "-T -d=", stopsAtOperand: true }, (parsed) =>
    parsed.has("-l", "-p", "-t", "-v", "-z", "-c", "-Z") || parsed.operands.length === 0
      ? ALLOW
      : block("unzip extracts files"),
  ),
  zip: writes,
};
