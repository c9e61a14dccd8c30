/**
 * libuv's job object ends the shell when the worker dies, but lets the shell's children break away. So the shell
 * joins a job of its own, which ends them when it ends. The bytes are a JOBOBJECT_EXTENDED_LIMIT_INFORMATION (class 9)
 * whose LimitFlags, at offset 16, are JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE (0x2000).
 */
const JOIN_JOB = `
Add-Type -Namespace Kochab -Name Job -MemberDefinition '
  [DllImport("kernel32")] static extern IntPtr CreateJobObjectW(IntPtr attributes, IntPtr name);
  [DllImport("kernel32")] static extern bool SetInformationJobObject(IntPtr job, int kind, byte[] data, int size);
  [DllImport("kernel32")] static extern bool AssignProcessToJobObject(IntPtr job, IntPtr process);
  public static void Join() {
    byte[] limits = new byte[IntPtr.Size == 8 ? 144 : 112];
    limits[17] = 0x20;
    IntPtr job = CreateJobObjectW(IntPtr.Zero, IntPtr.Zero);
    SetInformationJobObject(job, 9, limits, limits.Length);
    AssignProcessToJobObject(job, new IntPtr(-1));
  }'
[Kochab.Job]::Join()`;

/**
 * Runs $env:KOCHAB_COMMAND in PowerShell 5.1 or 7, and exits as bash would: with the status of the last statement.
 * Left alone, PowerShell turns every failing code into 1, and 5.1 counts redirected stderr as a failure.
 * It is parsed alone first, so that a syntax error does not quote the line added here. `SetShouldExit`, unlike
 * `exit`, lets a pending table be printed.
 */
export const POWERSHELL_SCRIPT = `
$ProgressPreference = 'SilentlyContinue'
try { $OutputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false) } catch {}
if ($env:OS -eq 'Windows_NT') { try { ${JOIN_JOB} } catch {} }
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
