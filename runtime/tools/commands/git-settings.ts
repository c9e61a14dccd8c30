/** What a repository may set. Git keeps gaining keys that run programs, so any other key asks. */
const HARMLESS_KEYS = [
  /^core\.(autocrlf|bare|editor|eol|filemode|hidedotfiles|hookspath|ignorecase|logallrefupdates|longpaths|pager)$/,
  /^core\.(precomposeunicode|quotepath|repositoryformatversion|safecrlf|sparsecheckout(cone)?|symlinks|worktree)$/,
  /^extensions\.(objectformat|refstorage|worktreeconfig)$/,
  /^remote\..+\.(fetch|gh-resolved|prune|push|pushurl|tagopt|url)$/,
  /^submodule\.(.+\.)?(active|branch|url)$/,
  /^lfs\.(repositoryformatversion|.+\.(access|locksverify))$/,
  // Only other subcommands act on these, and an alias cannot replace a built-in one.
  /^(alias|branch|color|commit|credential|fetch|gc|gui|init|pull|push|rebase|rerere|user)\./,
];

/** The user's own settings are trusted, except these: the workspace's attributes can aim them, or hold their script. */
const RUNS_A_PROGRAM =
  /^(core\.fsmonitor|diff\.(external|submodule|.+\.(command|textconv))|filter\..+|hook\..+|log\.showsignature)$/;

/** As Git LFS and Git for Windows install them. */
const STOCK_SETTINGS = [
  "core.fsmonitor=false",
  "core.fsmonitor=true",
  "diff.astextplain.textconv=astextplain",
  "filter.lfs.clean=git-lfs clean -- %f",
  "filter.lfs.process=git-lfs filter-process",
  "filter.lfs.required=true",
  "filter.lfs.smudge=git-lfs smudge -- %f",
];

export function isHarmlessSetting(key: string, value: string, owner: "user" | "project"): boolean {
  if (STOCK_SETTINGS.includes(`${key}=${value}`)) return true;
  return owner === "user" ? !RUNS_A_PROGRAM.test(key) : HARMLESS_KEYS.some((harmless) => harmless.test(key));
}
