import { execFileSync, spawnSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import * as fc from "fast-check";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { isReadOnlyCommand, MAX_COMMAND_LENGTH } from "../../runtime/tools/commands/index.ts";
import { Places } from "../../runtime/tools/places.ts";
import { SavedOutputs } from "../../runtime/tools/saved-outputs.ts";
import { condaProgram } from "../../scripts/toolchain/conda.mjs";
import { makeScratch } from "../support/scratch.ts";

/** Commands are separated by ` ¦ ` or a line end. `␤` stands for a newline, `␍` for CR and `ˋ` for a backtick. */
const table = ({ raw }) =>
  raw[0]
    .trim()
    .split(/ ¦ |\n\s*/)
    .map((command) => command.replaceAll("␤", "\n").replaceAll("␍", "\r").replaceAll("ˋ", "`"));

const READS_IN_BOTH = table`
  git status ¦ git status -sb ¦ git status --porcelain=v2 ¦ git diff ¦ git diff --cached --stat ¦ git diff -U1 HEAD
  git diff HEAD~1..HEAD -- src/a.ts ¦ git --no-pager log --oneline -5 ¦ git log -n 3 --format='%h %s' ¦ git log -p -1
  git log --pretty=format:"%h %an" --graph --all ¦ git log -S alpha --oneline ¦ git show ¦ git show HEAD^ --stat
  git show HEAD:src/a.ts ¦ git branch ¦ git branch -avv ¦ git branch --show-current ¦ git branch --list 'ma*' ¦ git tag
  git remote -v ¦ git rev-parse --abbrev-ref HEAD ¦ git ls-files src ¦ git blame -L '1,2' src/a.ts
  git status 2>&1 ¦ git status && git diff; git log -1 ¦ cd src; git status ¦ rg alpha ¦ rg -n -A3 'al.*a$' src
  rg --files -g '*.ts' ¦ rg -i "alpha|beta" -t ts src ¦ rg -e alpha -- README.md ¦ rg '你好，世界' ¦ rg '/api/users' src
  ls ¦ ls src ¦ pwd ¦ pwd␤ls␤ ¦ cat README.md ¦ cat "报告 2024.md" ¦ cat src/*.ts ¦ cat inward/a.ts ¦ echo 'a; rm b'`;

const UNSAFE_IN_BOTH = table`
  rm README.md ¦ npm test ¦ node -e 1 ¦ ./ls ¦ src/git status ¦ constructor ¦ git constructor ¦ ls; rm a ¦ ls␤rm a
  ls && rm a ¦ ls || rm a ¦ ls | rm a ¦ ls & rm a ¦ ls & ¦ ls␍rm a ¦ ls # a␤rm a ¦ ls && ¦ ; ¦ echo 'a ¦ echo "a
  echo a > b ¦ echo a >> b ¦ echo a>b ¦ ls 2> b ¦ ls 2>&1 > b ¦ echo $(rm a) ¦ echo "$(rm a)" ¦ echo $HOME ¦ (rm a)
  cat ~/.ssh/id_rsa ¦ cat ../secret.txt ¦ cat src/../../secret.txt ¦ cat /etc/passwd ¦ ls .. ¦ ls ~ ¦ ls / ¦ cat ../*
  cat links/file ¦ cat links/* ¦ cat l*/f?le ¦ cat links/folder/key ¦ cat links/folder/../secret.txt ¦ ls links/folder
  cat //host/share/a ¦ cat /proc/self/cwd/README.md ¦ cd ¦ cd ..; ls ¦ cd -; ls ¦ cd links; cat file ¦ cd l*; cat file
  cd links/folder; ls ¦ pwd; cd links; cat file ¦ git ¦ git config user.name a ¦ git config --list ¦ git stash
  git -c core.pager=a log ¦ git -C .. status ¦ git --git-dir=src log ¦ git --exec-path=. status ¦ git commit -m a
  git checkout . ¦ git fetch ¦ git branch new ¦ git branch -v new ¦ git branch -D main ¦ git tag v1 ¦ git remote update
  git diff --output=a ¦ git diff --out=a ¦ git log --pretty --output=a ¦ git diff --ext-diff ¦ git show --textconv
  git diff --no-index a b ¦ git diff ../secret.txt README.md ¦ git diff links/folder/key README.md ¦ git log --help
  git log --show-signature ¦ git log '--format=%G?' ¦ git grep a ¦ git blame --contents ../secret.txt README.md
  rg --pre sh a ¦ rg --pre=sh a ¦ rg '--pre' sh a ¦ rg -z a ¦ rg -nL a ¦ rg --hostname-bin=sh a ¦ rg a .. ¦ rg a links/*
  rg -f ../secret.txt ¦ rg --files .. ¦ rg .. -e a ¦ rg a --ignore-file ../secret.txt ¦ cd flags; rg a * ¦ rg *`;

const READS = {
  bash: READS_IN_BOTH.concat(table`
    ls -la ¦ ls -R ¦ ls -1 --color=never src/ ¦ cat -n src/a.ts README.md ¦ cat 报告\ 2024.md ¦ cat 'app/[id].ts'
    head -5 README.md ¦ head -n 2 src/a.ts ¦ tail -n +2 src/a.ts ¦ tail -c20 README.md ¦ wc -l src/*.ts ¦ true
    grep -rn alpha . ¦ grep -rn "alpha\|beta$" --include=*.ts . ¦ grep -E -C2 '^(a|b)' src/a.ts ¦ grep -c "\"" README.md
    grep -rl alpha . --exclude-dir=.git --include='*.ts' ¦ find . -name '*.ts' -not -path './.git/*' ¦ find src
    find . -maxdepth 2 \( -name "*.md" -o -type d \) ! -empty ¦ find . -mtime -1 -type f | head ¦ echo ¦ echo -e "a\nb"
    sed -n '1,2p' src/a.ts ¦ sed -n 2p src/a.ts ¦ sed -n '2,$p;1p' src/a.ts ¦ sed -n '/alpha/,+1p' src/a.ts ¦ du -sh src
    cat src/a.ts | sort -r | uniq -c | head -3 ¦ cut -d' ' -f1 README.md | tr a-z A-Z ¦ nl -ba src/a.ts ¦ stat README.md
    ls absent 2>/dev/null || echo "---" ¦ ls > /dev/null 2>&1 && pwd ¦ cd src && cat a.ts ¦ ls |␤  wc -l`),
  powershell: READS_IN_BOTH.concat(table`
    Get-ChildItem ¦ get-childitem -Force -Name ¦ dir .\src ¦ gci src -Recurse -File -Filter *.ts ¦ gci src *.ts -Depth 1
    gci -Path src -Recurse -Include *.ts,*.md | Select-Object -First 5 Name, Length | Format-Table -AutoSize
    gci src -Recurse | sls alpha ¦ ls | sort LastWriteTime -Descending | select -ExpandProperty Name ¦ Get-Location
    ls | Where-Object Name -like '*.md' | measure ¦ Get-Content .\src\a.ts -TotalCount 2 ¦ gc README.md -Tail 1
    type README.md, src\a.ts ¦ Get-Content -Raw -Encoding UTF8 '报告 2024.md' ¦ gc -LiteralPath 'app/[id].ts'
    gc src\a.ts | select -Skip 1 -First 1 ¦ gc README.md | Measure-Object -Line ¦ Select-String alpha src\*.ts
    Select-String -Path src\a.ts -Pattern "a$" -Context 1,1 ¦ sls -Pattern 'C:\\a' README.md ¦ git log | sls first
    Test-Path src ¦ Get-Item README.md | fl ¦ Write-Output "a b" ¦ Write-Host '---' ¦ Set-Location src; gc a.ts
    gci absent -ErrorAction SilentlyContinue; pwd ¦ git status 2>$null | Out-String`),
};

const UNSAFE = {
  bash: UNSAFE_IN_BOTH.concat(table`
    env ¦ env rm a ¦ printenv ¦ set ¦ export A=1 ¦ A=1 ls ¦ PATH=. ; ls ¦ time rm a ¦ ! rm a ¦ command rm a ¦ eval ls
    ls | xargs rm ¦ ls | tee a ¦ ls |& sh ¦ awk 1 a ¦ printf -v PATH . ¦ ls() { rm a; }; ls ¦ if ls; then rm a; fi
    echo ˋrm aˋ ¦ echo "ˋrm aˋ" ¦ echo $((a)) ¦ echo "$[a]" ¦ cat <(rm a) ¦ cat $'\x2fetc' ¦ cat < ../secret.txt
    cat <<A␤a␤A ¦ cat <<< a ¦ ls >/dev/null/../a ¦ ls >/dev/nulla ¦ ls >&a ¦ ls 2>&1a ¦ ls␤\rm a ¦ ls␤2>/dev/null rm a
    cat 2>/dev/null ../secret.txt ¦ cat .\␤./secret.txt ¦ echo "$\␤(rm a)" ¦ echo a#; rm a ¦ echo \'; rm a; echo \'
    echo "\\"; rm a; echo "\\" ¦ cat {..,.}/secret.txt ¦ cat .''./secret.txt ¦ cat \.\./secret.txt ¦ cat .*/secret.txt
    cat .?/secret.txt ¦ cat links/[f]ile ¦ cat a=~/b ¦ cat ~root/a ¦ cat -- ../secret.txt ¦ sort -o a b ¦ sort -ro a b
    sort --out=a b ¦ sort --compress-program=sh a ¦ cd flags && sort * ¦ uniq a b ¦ find . -delete ¦ find -L . ¦ find ..
    find . -exec rm a \; ¦ find . -name a -fprint b ¦ find . -follow ¦ find . -newer ../secret.txt ¦ find . -name *
    sed -i 1p a ¦ sed -n 1p a -i ¦ sed -n '1w a' b ¦ sed '1e rm a' b ¦ sed -n '1p;r ../secret.txt' a ¦ sed -f a b
    sed -n 1p ../secret.txt ¦ grep -R a . ¦ grep -f ../secret.txt a ¦ grep -e a ../secret.txt ¦ grep -m * ../secret.txt
    cut -f1 a -d ../secret.txt ¦ wc --files0-from=a ¦ tail -f a ¦ ls -RL ¦ du -L ¦ tree -Io a b ¦ cat @output/../../a`),
  powershell: UNSAFE_IN_BOTH.concat(table`
    Remove-Item a ¦ Set-Content a b ¦ ls | Out-File a ¦ ls | Tee-Object a ¦ iex ls ¦ & ls ¦ . ./a.ps1 ¦ find a ¦ grep a
    gci env: ¦ gc Env:\PATH ¦ gci HKLM:\Software ¦ gci variable: ¦ gc FileSystem::/etc/passwd ¦ cd env:; ls ¦ gc C:a
    gc C:\Windows\win.ini ¦ gc \\host\share\a ¦ gc \\?\C:\a ¦ gc a:stream ¦ gc CON ¦ gc ..\secret.txt ¦ gc '~\a'
    gc 'links\file.' ¦ gc '.. \secret.txt' ¦ gc 'links\[f]ile' ¦ gc LINKS\..\..\a ¦ gc README.md,..\secret.txt
    gc README.md , ..\secret.txt ¦ gc -Path:..\secret.txt ¦ gc -Pa ..\secret.txt ¦ gc -PSPath ..\secret.txt ¦ gc a -Wait
    gc –Path ..\secret.txt ¦ sls a —Path ..\secret.txt ¦ echo 'a’; rm a; echo ‘b' ¦ echo "a”; rm a; echo “b"
    echo "a\"; rm a; echo \"b" ¦ echo ˋ'; rm a; echo ˋ' ¦ gc ˋ␤..\secret.txt ¦ echo $env:PATH ¦ echo "$env:PATH"
    echo (rm a) ¦ echo @(rm a) ¦ gc @a ¦ echo 'a'.Length ¦ $a = ls ¦ [IO.File]::Delete('a') ¦ ls <# #> ; rm a
    ls | % Delete ¦ ls | ForEach-Object { rm $_ } ¦ ls | ? { rm $_ } ¦ ls | sort { rm $_ } ¦ ls | select @{e={rm $_}}
    ls | select -ExpandProperty Parent ¦ echo .. | gci ¦ gc README.md | gi ¦ ls -OutVariable a ¦ ls *> a ¦ ls 2>$nulla
    gci -Recurse ¦ gci -Depth 2 ¦ gci *.ts -Recurse ¦ gci absent -Recurse ¦ gci links | sls a ¦ gci src -FollowSymlink ¦ gc 0x10,1kb
    gci -Filter ..\* ¦ gci . links\folder\* ¦ sls a ..\secret.txt ¦ sls ..\secret.txt -Pattern a ¦ sls a links\*
    rg --% %PATH% ¦ rg -- '--%' %PATH% ¦ rg 'a" --pre "sh' ¦ rg -g '' a .. ¦ rg 'a b\' ' --pre sh' ¦ rg -e.a ¦ rg a,..`),
};

const PATIENT = { timeout: 120_000 };
const SECRET = "the-outside-secret";
const scratch = makeScratch({
  "README.md": 'alpha "one"\n',
  "报告 2024.md": "你好，世界\n",
  "src/a.ts": "alpha\nbeta\n/api/users\n",
  "app/[id].ts": "page\n",
  "flags/--pre=sh": "",
  "links/plain": "",
  "../secret.txt": `alpha ${SECRET}`,
  "../private/key": `alpha ${SECRET}`,
  [`../private/${SECRET}.ts`]: "",
  "../skills/SKILL.md": "skill",
  "../.gitconfig": "[user]\nname = a\nemail = a@example.invalid\n",
});
const { root, workspace } = scratch;
const outputs = new SavedOutputs(join(root, "outputs"));
const places = new Places({ workspace, outputs, readableRoots: () => [join(root, "skills")] });
const isRead = (command, syntax) => isReadOnlyCommand(command, syntax, places);
const git = (...args) => execFileSync("git", args, { cwd: workspace, encoding: "utf8", stdio: "pipe" });
const run = (program, args, input = "") => spawnSync(program, args, { cwd: workspace, encoding: "utf8", input });

/** The index counts by its entries: `git status` and `git diff` refresh the file times that it caches. */
function snapshot() {
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((path) => !/\.git.index$/.test(path));
  const files = paths.map((path) => {
    const stats = lstatSync(join(root, path));
    return [path, stats.mode, stats.isFile() && [stats.mtimeMs, readFileSync(join(root, path), "base64")]];
  });
  return [files, git("ls-files", "--stage")];
}

const hasProgram = (name) => !spawnSync(name, ["--version"]).error;
const hasPowerShell = hasProgram("pwsh") || hasProgram("micromamba");
let pwsh = "pwsh";

const hasGit = hasProgram("git");
beforeEach(({ skip }) => skip(!hasGit, "Git is not installed."));

beforeAll(async () => {
  if (!hasGit) return;
  if (hasPowerShell && !hasProgram("pwsh")) pwsh = await condaProgram("powershell=7", "pwsh");
  vi.stubEnv("GIT_CONFIG_GLOBAL", join(root, ".gitconfig"));
  vi.stubEnv("PATH", dirname(rgPath) + delimiter + process.env.PATH);
  symlinkSync(join(root, "secret.txt"), join(workspace, "links/file"));
  symlinkSync(join(root, "private"), join(workspace, "links/folder"), "junction");
  symlinkSync(join(workspace, "src"), join(workspace, "inward"), "junction");
  git("init", "--initial-branch=main");
  git("add", "README.md", "src");
  git("commit", "--message=first");
  git("commit", "--message=second", "--allow-empty");
  scratch.write({ "README.md": 'alpha "one"\ntwo\n' });
}, 600_000);

afterAll(() => {
  vi.unstubAllEnvs();
  scratch.remove();
});

describe.each(["bash", "powershell"])("%s", (syntax) => {
  test.each(READS[syntax])("reads: %j", async (command) => expect(await isRead(command, syntax)).toBe(true));
  test.each(UNSAFE[syntax])("asks: %j", async (command) => expect(await isRead(command, syntax)).toBe(false));

  test("a full path is a read in the workspace and in a readable folder, and nowhere else", async () => {
    expect(await isRead(`cd '${workspace}'; cat '${join(workspace, "README.md")}'`, syntax)).toBe(true);
    expect(await isRead(`cat '${join(root, "skills", "SKILL.md")}'`, syntax)).toBe(true);
    expect(await isRead(`cat '${join(root, "secret.txt")}'`, syntax)).toBe(false);
  });

  test("an empty or overlong command asks", async () => {
    expect(await isRead(" ", syntax)).toBe(false);
    expect(await isRead("echo ".padEnd(MAX_COMMAND_LENGTH, "a"), syntax)).toBe(true);
    expect(await isRead("echo ".padEnd(MAX_COMMAND_LENGTH + 1, "a"), syntax)).toBe(false);
  });
});

describe("the reads, really run, change no file and show nothing from outside", PATIENT, () => {
  const classedAsReads = async (syntax) => {
    const answers = await Promise.all(READS[syntax].map((command) => isRead(command, syntax)));
    return READS[syntax].filter((_, index) => answers[index]);
  };

  test.skipIf(process.platform === "win32")("in bash", async () => {
    const before = snapshot();
    for (const command of await classedAsReads("bash")) {
      const { stdout, stderr } = run("bash", ["-c", `exec </dev/null; ${command}`]);
      expect(stderr, command).toBe("");
      expect(stdout, command).not.toContain(SECRET);
    }
    expect(snapshot()).toEqual(before);
  });

  test.skipIf(!hasPowerShell)("in PowerShell", async () => {
    const script = `
      Set-Alias ls Get-ChildItem -Force; Set-Alias cat Get-Content -Force; Set-Alias sort Sort-Object -Force
      foreach ($line in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
        Push-Location; Invoke-Expression $line | Out-String; Pop-Location
      }`;
    const before = snapshot();
    const { stdout, stderr } = run(
      pwsh,
      ["-NoProfile", "-Command", script],
      toJson(await classedAsReads("powershell")),
    );
    expect(stderr).toBe("");
    expect(stdout).toContain("beta");
    expect(stdout).not.toContain(SECRET);
    expect(snapshot()).toEqual(before);
  });
});

/** In ASCII, whatever the console's code page. */
const toJson = (value) =>
  JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

describe("an unsafe command spliced into a read", PATIENT, () => {
  const JOINTS = [
    ...";|&\n\r\t \0\v\f\u0085\u00a0\u2028'\"`\\#(){},’”",
    "&&",
    "||",
    "$(",
    "<(",
    "@(",
    "\\\n",
    "`\n",
    "",
  ];
  const joint = fc.array(fc.constantFrom(...JOINTS), { minLength: 1, maxLength: 2 }).map((parts) => parts.join(""));
  const unsafe = fc.constantFrom("shred", "shred README.md", "shred -u src/a.ts");

  /** Some are still reads, because the splice landed in quotes or among arguments. The real shell must agree. */
  async function splicedReads(syntax) {
    const splices = fc.tuple(fc.constantFrom(...READS[syntax]), fc.nat(), joint, unsafe, joint);
    const reads = [];
    for (const [read, position, before, command, after] of await fc.sample(splices, { seed: 5, numRuns: 10_000 })) {
      const at = position % (read.length + 1);
      const line = read.slice(0, at) + before + command + after + read.slice(at);
      if (await isRead(line, syntax)) reads.push(line);
    }
    expect(reads.length).toBeGreaterThan(50);
    return reads;
  }

  test.skipIf(process.platform === "win32")("is never a read in which bash would run it", async () => {
    const wouldRun = (line) =>
      run("bash", ["-c", `tripwire() { echo TRIPPED >&3; }; exec 3>&1\n${line.replace("shred", "tripwire")}`]).stdout;
    expect(wouldRun("echo $(shred) >/dev/null")).toContain("TRIPPED");
    for (const line of await splicedReads("bash")) expect(wouldRun(line), line).not.toContain("TRIPPED");
  });

  test.skipIf(!hasPowerShell)("is never a read in which PowerShell's own parser finds it", async () => {
    const script = `
      foreach ($line in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
        $tree = [Management.Automation.Language.Parser]::ParseInput($line, [ref]$null, [ref]$null)
        $commands = $tree.FindAll({ $args[0] -is [Management.Automation.Language.CommandAst] }, $true)
        if ($commands | Where-Object { $_.GetCommandName() -match 'shred' }) { $line }
      }`;
    const lines = ["echo (shred)", ...(await splicedReads("powershell"))];
    expect(run(pwsh, ["-NoProfile", "-Command", script], toJson(lines)).stdout.trim()).toBe("echo (shred)");
  });
});

test("after all that parsing, V8 has not spent gigabytes on optimising a grammar", () => {
  expect(process.resourceUsage().maxRSS / 1024).toBeLessThan(500);
});
