/**
 * Runs $env:KOCHAB_COMMAND in PowerShell 5.1 or 7, and exits as bash would: with the status of the last statement.
 * Left alone, PowerShell turns every failing code into 1, and 5.1 counts redirected stderr as a failure.
 * It is parsed alone first, so that a syntax error does not quote the line added here. `SetShouldExit`, unlike
 * `exit`, lets a pending table be printed.
 */
export const POWERSHELL_SCRIPT = `
$ProgressPreference = 'SilentlyContinue'
try { $OutputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false) } catch {}
$kochabCommand = $env:KOCHAB_COMMAND
$env:KOCHAB_COMMAND = $null
try { $null = [ScriptBlock]::Create($kochabCommand) }
catch [Management.Automation.ParseException] { [Console]::Error.WriteLine($_.Exception.GetBaseException().Message); exit 1 }
catch {}
$Error.Clear()
$kochabSucceeded = $true
try { Invoke-Expression ($kochabCommand + [Environment]::NewLine * 2 + '$kochabSucceeded = $?') }
catch { [Console]::Error.WriteLine($_); $Host.SetShouldExit(1); return }
if ($kochabSucceeded) { $Host.SetShouldExit(0) }
elseif ($LASTEXITCODE) { $Host.SetShouldExit($LASTEXITCODE) }
else { $Host.SetShouldExit([int]($Error[0].FullyQualifiedErrorId -notlike 'NativeCommandError*')) }
`;
