import { join } from "node:path";

/** What Node does not offer of Windows. */
interface Kernel {
  /**
   * Puts a process, and all that it starts from now on, in a job object. Gives the function that ends them.
   * Windows also ends them when this process dies, however it dies.
   */
  confine(pid: number): () => void;
  /** The code page in which console programs print, such as 936. */
  consoleCodePage: number;
}

const PROCESS_TERMINATE = 0x1;
const PROCESS_SET_QUOTA = 0x100;
const EXTENDED_LIMIT_INFORMATION = { class: 9, bytes: 144, flagsOffset: 16 };
const KILL_ON_JOB_CLOSE = 0x2000;

let kernel: Promise<Kernel> | undefined;

export function windowsKernel(): Promise<Kernel> {
  kernel ??= loadKernel();
  return kernel;
}

async function loadKernel(): Promise<Kernel> {
  const { default: koffi } = await import("koffi");
  const library = koffi.load("kernel32.dll");
  const createJob = library.func("void *CreateJobObjectW(void *attributes, void *name)");
  const setLimits = library.func("int SetInformationJobObject(void *job, int kind, void *limits, uint32_t size)");
  const openProcess = library.func("void *OpenProcess(uint32_t access, int inherit, uint32_t pid)");
  const assign = library.func("int AssignProcessToJobObject(void *job, void *process)");
  const close = library.func("int CloseHandle(void *handle)");
  const limits = Buffer.alloc(EXTENDED_LIMIT_INFORMATION.bytes);
  limits.writeUInt32LE(KILL_ON_JOB_CLOSE, EXTENDED_LIMIT_INFORMATION.flagsOffset);

  return {
    consoleCodePage: library.func("uint32_t GetOEMCP()")(),
    confine(pid) {
      const job = createJob(null, null);
      const member = openProcess(PROCESS_TERMINATE | PROCESS_SET_QUOTA, 0, pid);
      setLimits(job, EXTENDED_LIMIT_INFORMATION.class, limits, limits.length);
      assign(job, member);
      close(member);
      return () => close(job);
    },
  };
}

/** By absolute path, because Windows looks for a bare name in the workspace first. */
export function windowsProgram(...route: string[]): string {
  return join(process.env.SystemRoot ?? "C:\\Windows", "System32", ...route);
}
