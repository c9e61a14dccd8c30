// The commands that must run without a card, and those that must ask.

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

export const READS = {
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

export const UNSAFE = {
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
