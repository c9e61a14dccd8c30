import type { Flags, Options } from "./options.ts";
import type { Word } from "./reading.ts";

/** A way to call a program in which it writes nothing, runs nothing, and follows no link that it meets by itself. */
export interface Form extends Flags {
  /** The operands that it opens, or null where they make it more than a read. By default it opens them all. */
  paths?(options: Options): Word[] | null;
}

const noOperands: Form["paths"] = ({ operands }) => (operands.length === 0 ? [] : null);

const afterPattern: Form["paths"] = ({ given, operands }) =>
  given.some((flag) => ["-e", "--regexp", "--files"].includes(flag)) ? operands : operands.slice(1);

/** Given a name and no `--list`, `git branch` and `git tag` create it. */
const onlyListing: Form["paths"] = ({ given, operands }) =>
  operands.length === 0 || given.includes("--list") ? [] : null;

const SED_ADDRESS = String.raw`(\d+|\$|/[^/\\[]+/)`;
const SED_PRINT = String.raw`${SED_ADDRESS}(,(${SED_ADDRESS}|\+\d+))?[pq]`;
const SED_SCRIPT = new RegExp(`^${SED_PRINT}(; ?${SED_PRINT})*$`);

const HEAD_OR_TAIL: Form = { switches: "-# -q -v", valued: "-c -n --bytes --lines" };

const SEARCH_SWITCHES = `-F -H -P -c -i -l -n -o -q -v -w --color= --count --files-with-matches --fixed-strings
  --ignore-case --invert-match --line-number --only-matching --word-regexp`;
const SEARCH_VALUED = "-A -B -C -e -m --after-context --before-context --context --max-count --regexp";

export const PROGRAM_FORMS: Record<string, Form> = {
  cat: { switches: "-A -E -T -b -e -n -s -t -v" },
  cd: { paths: ({ operands }) => (operands.length === 1 && !process.env.CDPATH ? operands : null) },
  cut: { switches: "-s", valued: "-b -c -d -f" },
  du: { switches: "-a -c -h -k -m -s", valued: "-d --max-depth" },
  grep: {
    switches: `${SEARCH_SWITCHES} -E -I -L -a -h -r -s -x --color --extended-regexp --recursive`,
    valued: `${SEARCH_VALUED} --exclude --exclude-dir --include`,
    paths: afterPattern,
  },
  head: HEAD_OR_TAIL,
  ls: { switches: "-1 -A -F -R -S -a -d -h -i -l -p -r -s -t --all --color --color= --group-directories-first" },
  nl: { valued: "-b -w" },
  pwd: { switches: "-L -P", paths: noOperands },
  rg: {
    switches: `${SEARCH_SWITCHES} -I -N -S -U -a -s -u -x --files --heading --hidden --json --multiline --no-heading
      --no-ignore --smart-case`,
    valued: `${SEARCH_VALUED} -M -T -g -t --glob --iglob --max-columns --max-depth --sort --type --type-not`,
    paths: afterPattern,
  },
  sed: {
    switches: "-E -n",
    paths: ({ operands: [script, ...files] }) => (SED_SCRIPT.test(script?.text ?? "") ? files : null),
  },
  sort: { switches: "-V -b -f -h -n -r -u", valued: "-k -t" },
  stat: { valued: "-c --format" },
  tail: HEAD_OR_TAIL,
  tr: { switches: "-c -d -s", paths: () => [] },
  // It reads `-Io a b` as `-I a -o b`, unlike getopt. So the values of `-I` and `-L` are checked as paths.
  tree: { switches: "-I -L -a -d -f --dirsfirst --gitignore" },
  true: {},
  // A second operand is its output file.
  uniq: { switches: "-c -d -i -u", paths: noOperands },
  wc: { switches: "-L -c -l -m -w" },
};

export const FIND_FLAGS = {
  switches: "( ) ! -a -and -empty -not -o -or -print -print0 -prune".split(" "),
  valued: "-iname -ipath -maxdepth -mindepth -mmin -mtime -name -path -regex -size -type".split(" "),
};

const GIT_SUMMARY = `-M --color --color= --diff-filter= --name-only --name-status --no-color --numstat --shortstat
  --stat --stat= --summary`;
const GIT_PATCH = "-U# -b -p -w --check --no-ext-diff --patch --unified= --word-diff";
const GIT_HISTORY = `${GIT_SUMMARY} -# -i --abbrev-commit --all --date= --decorate --decorate= --first-parent --follow
  --format= --graph --merges --no-merges --no-patch --oneline --pretty --pretty= --reverse`;
const GIT_HISTORY_VALUED = "-n --after --author --before --grep --max-count --since --skip --until";

/** These print names and commit messages. */
export const GIT_NAME_FORMS: Record<string, Form> = {
  branch: {
    switches: "-a -r -v --all --list --merged --no-color --no-merged --remotes --show-current --verbose",
    paths: onlyListing,
  },
  log: { switches: GIT_HISTORY, valued: GIT_HISTORY_VALUED },
  "ls-files": { switches: "-c -d -m -o -s --cached --deleted --exclude-standard --modified --others" },
  remote: { switches: "-v --verbose", paths: noOperands },
  "rev-parse": { switches: "--abbrev-ref --is-inside-work-tree --short --show-toplevel --verify" },
  status: { switches: "-b -s -u -uall -uno --branch --ignored --porcelain --porcelain= --short --untracked-files=" },
  tag: { switches: "-l --list", paths: onlyListing },
};

/** These print what is in files. Not `git grep`: it reads through a link that has replaced a tracked folder. */
export const GIT_CONTENT_FORMS: Record<string, Form> = {
  blame: { switches: "-e -s -w", valued: "-L" },
  diff: { switches: `${GIT_SUMMARY} ${GIT_PATCH} --cached --exit-code --quiet --staged` },
  log: { switches: `${GIT_HISTORY} ${GIT_PATCH}`, valued: `${GIT_HISTORY_VALUED} -G -S` },
  show: {
    switches: `${GIT_HISTORY} ${GIT_PATCH} -s`,
    // `HEAD:src/a.ts` is a revision and a path; `C:` is a drive.
    paths: ({ operands }) =>
      operands.flatMap((word) =>
        word.isGlob ? word : word.text.split(/(?<=^[^:]{2,}):/).map((text) => ({ text, isGlob: false })),
      ),
  },
};
