import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { COMMAND_LINES, type CommandLine, runNode } from "./command-lines.ts";
import { type Fault, FILES, PROMPT, READ, readsOnce, type Script, says } from "./faults/fault.ts";
import { OUTPUT_FAULTS } from "./faults/output-faults.ts";
import { repairCost } from "./faults/repair-cost.ts";
import { SERVER_FAULTS } from "./faults/server-faults.ts";
import { printTable, type Target } from "./report.ts";
import { withStage } from "./stage.ts";

const NO_FAULT: Fault = { name: "none", model: says(READ), isSurvived: readsOnce };
const SURVIVED = "survived";

function verdictOn(fault: Fault, commandLine: CommandLine, proxy: string): Promise<string> {
  let model: Script;
  const files = { ...FILES, ...fault.stage?.files };
  return withStage({ ...fault.stage, files, script: (request) => model(request) }, async (stage) => {
    const { workspace } = stage.scratch;
    const { requests } = stage.server;
    model = fault.model(workspace);
    const env = fault.behindProxy && { HTTP_PROXY: proxy, http_proxy: proxy };
    const outcome = await runNode(stage, [...commandLine(stage), fault.prompt ?? PROMPT], env);
    const file = (path: string): string | undefined =>
      existsSync(join(workspace, path)) ? readFileSync(join(workspace, path), "utf8") : undefined;
    if (fault.isSurvived({ ...outcome, requests, file })) return SURVIVED;
    return `failed (exit: ${outcome.exitCode ?? "never"}, requests: ${requests.length})`;
  });
}

export async function faults(): Promise<Target[]> {
  const rows = await withStage({}, async ({ url: proxy }) => {
    const rowOf = async (fault: Fault): Promise<Record<"fault" | "Kochab" | "Pi", string>> => {
      const [Kochab, Pi] = await Promise.all([
        verdictOn(fault, COMMAND_LINES.Kochab, proxy),
        verdictOn(fault, COMMAND_LINES.Pi, proxy),
      ]);
      return { fault: fault.name, Kochab, Pi };
    };
    const control = await rowOf(NO_FAULT);
    if (control.Kochab !== SURVIVED || control.Pi !== SURVIVED) {
      throw new Error(`A turn without any fault did not pass: ${JSON.stringify(control)}`);
    }
    // Pi waits out its retries on a failing server, so those faults run beside the others.
    const lanes = [SERVER_FAULTS, OUTPUT_FAULTS].map((lane) => Array.fromAsync(lane, rowOf));
    return (await Promise.all(lanes)).flat();
  });

  const survivedBy = (agent: "Kochab" | "Pi"): number => rows.filter((row) => row[agent] === SURVIVED).length;
  printTable(
    "Faults, on the command line",
    rows,
    "One rule judges both agents, by files, output, exit code and requests. The model does not correct itself,",
    "so a call that an agent sends back with an error counts as failed wherever its meaning was plain.",
  );
  const all: Target = {
    wanted: "every fault survived",
    measured: `${survivedBy("Kochab")} of ${rows.length} (Pi: ${survivedBy("Pi")})`,
    met: survivedBy("Kochab") === rows.length,
  };
  return [all, ...(await repairCost())];
}
