import { ALLOW, type Ruling, strictest } from "../ruling.ts";
import { type Argument, fill, supplied } from "../shell/argument.ts";
import type { ProgramCall, ProgramRule, RuleTable } from "../shell/call.ts";
import { orAlone, reads, unproven, withOptions } from "../shell/rules.ts";

const fdOptions = withOptions({
  reads: `-HIusigFalLp01q -deEtSocjC= --strip-cwd-prefix=? --hyperlink=? --path-separator= --has-results
    --relative-path --no-follow --[no-]hidden --[no-]ignore --no-ignore-vcs --no-ignore-parent --no-require-git
    --unrestricted --case-sensitive --ignore-case --glob --regex --fixed-strings --absolute-path --list-details --follow
    --full-path --print0 --prune --quiet --show-errors --one-file-system --and= --max-depth= --min-depth= --exact-depth=
    --maxdepth= --exclude= --type= --extension= --size= --changed-within= --changed-before= --newer= --older= --owner=
    --format= --ignore-file= --color= --threads= --max-results= --base-directory= --search-path= --batch-size=`,
});

/** The command of `-x` or `-X` runs to a `;` or the end, and fd's own arguments may follow it. */
const fd: ProgramRule = (call) => {
  const own: Argument[] = [];
  const commands: Argument[][] = [];
  let command: Argument[] | undefined;
  for (const argument of call.args) {
    if (command && argument.value === ";") command = undefined;
    else if (command) command.push(argument);
    else if (/^(?:-[HIusigFaLp]*[xX]|--exec(?:-batch)?)$/.test(argument.value ?? "")) {
      command = [];
      commands.push(command);
    } else own.push(argument);
  }
  // An unknown word in a command could be the `;`, and what follows it would then be fd's.
  const doubtful = commands.flat().filter(({ value }) => value === undefined);
  return strictest([
    ...commands.map((each) => runOnFiles(each, call)),
    fdOptions({ ...call, args: own.concat(doubtful) }),
  ]);
};

function runOnFiles(command: Argument[], call: ProgramCall): Ruling {
  // A whole path starts with `./`; a file's bare name may start with a dash.
  const path = supplied({ single: false, mayBeOption: false });
  const piece = supplied({ single: false, mayBeOption: true });
  const filled = command.map((argument) =>
    ["{/}", "{//}", "{.}", "{/.}"].reduce((result, mark) => fill(result, mark, piece), fill(argument, "{}", path)),
  );
  return call.run(filled.some((argument, index) => argument !== command[index]) ? filled : [...filled, path]);
}

const astGrep = withOptions({
  reads: `-prljABC= --pattern= --selector= --rewrite= --lang= --debug-query=? --strictness= --follow --no-ignore= --stdin
    --globs= --threads= --files-with-matches --json=? --color= --inspect= --after= --before= --context= --heading=`,
  asks: "-i -c= --interactive --config=",
  writes: "-U --update-all",
});

export const SEARCH: RuleTable = {
  "grep egrep fgrep ggrep locate whereis which": reads,
  rg: withOptions({
    reads: `-abcFHhIiLlNnoPpqSsUuVvwx0. -ABCdEefgjMmrTt= --regexp= --file= --glob= --iglob= --type= --type-not=
      --type-add= --type-clear= --type-list --after-context= --before-context= --context= --max-count= --max-depth=
      --maxdepth= --max-columns= --max-columns-preview --max-filesize= --replace= --encoding= --engine= --threads=
      --color= --colors= --sort= --sortr= --sort-files --ignore-file= --context-separator= --no-context-separator
      --field-match-separator= --field-context-separator= --path-separator= --dfa-size-limit= --regex-size-limit=
      --case-sensitive --ignore-case --smart-case --[no-]fixed-strings --invert-match --line-regexp --word-regexp
      --[no-]multiline --multiline-dotall --[no-]pcre2 --[no-]unicode --[no-]text --[no-]binary --crlf --null --null-data
      --[no-]hidden --[no-]follow --[no-]ignore --no-ignore-vcs --no-ignore-dot --no-ignore-parent --no-ignore-global
      --no-ignore-exclude --no-ignore-files --no-require-git --unrestricted --one-file-system --glob-case-insensitive
      --byte-offset --[no-]column --[no-]heading --[no-]line-number --with-filename --no-filename --only-matching
      --passthru --passthrough --pretty --quiet --trim --vimgrep --count --count-matches --include-zero --files
      --files-with-matches --files-without-match --json --stats --debug --no-messages --no-config --no-pre --[no-]mmap
      --line-buffered --block-buffered --stop-on-nonmatch --auto-hybrid-regex --no-pcre2-unicode --pcre2-version
      --ignore-file-case-insensitive --no-ignore-messages --hyperlink-format= --trace --generate= --no-crlf --no-json
      --no-trim --no-stats --no-search-zip --no-encoding --no-invert-match --no-multiline-dotall --no-line-buffered
      --no-block-buffered --no-byte-offset --no-sort-files --no-one-file-system --no-max-columns-preview`,
    asks: "-z --search-zip --pre= --pre-glob= --hostname-bin=",
  }),
  "fd fdfind": orAlone("-V -h", fd),
  // The two disagree on which options take a value, so none is trusted to take the next word.
  "ag ack": withOptions({
    reads: `-acfFHhiLlnoQRrsStUuvw0 -ABCGgm=? --count --hidden --literal --ignore-case --smart-case --word-regexp
      --[no-]color --nocolor --nogroup --noheading --column --vimgrep --stats --files-with-matches --ignore=? --depth=?
      --files-without-matches --only-matching --fixed-strings --case-sensitive --invert-match --unrestricted --follow
      --skip-vcs-ignores --silent --print0 --after=? --before=? --max-count=? --file-search-regex=? --ignore-dir=?
      --context=? --type=? --js --ts --python --json --html --css --java --go --rust --ruby --markdown`,
    asks: "--pager= --output= --ackrc=",
  }),
  // Its other subcommands load the project's rules, scaffold, update snapshots or serve an editor.
  "ast-grep": (call) => {
    const [first] = call.args;
    const searches = first?.value === "run" || /^(?:-[pl]|--pattern|--lang)\b/.test(first?.sketch ?? "");
    return strictest([searches ? ALLOW : unproven(call), astGrep(call)]);
  },
  tokei: withOptions({ reads: "-fC -etso= --files --compact --hidden --exclude= --type= --types= --sort= --output=" }),
  cloc: withOptions({
    reads: "--by-file --quiet --json --csv --md --exclude-dir= --exclude-ext= --include-lang= --exclude-lang=",
    writes: "--out= --report-file= --strip-comments=",
  }),
};
