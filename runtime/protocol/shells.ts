import * as z from "zod";

/** Only Windows has a choice. "auto" is PowerShell there, and bash elsewhere. */
export const ShellChoice = z.enum(["auto", "powershell", "git-bash", "cmd"]);
export type ShellChoice = z.infer<typeof ShellChoice>;

/** A command that was started in the background. */
export const Job = z.object({
  id: z.string(),
  command: z.string(),
  /** Milliseconds since 1970. */
  startedAt: z.number(),
  status: z.enum(["running", "exited", "stopped"]),
  /** Null unless it has exited by itself. */
  exitCode: z.number().nullable(),
});
export type Job = z.infer<typeof Job>;
