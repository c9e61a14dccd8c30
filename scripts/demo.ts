// Opens the app on a sample project and the scripted server, for people with no model. Nothing is kept.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  answer,
  BUG,
  createSampleProject,
  editSource,
  readSource,
  SOURCE,
  shell,
  TEST_COMMAND,
} from "../tests/app/sample-project.ts";
import { scratchFolder } from "../tests/support/app.ts";
import { type RecordedRequest, type Reply, startScriptedServer } from "../tests/support/scripted-server/index.ts";
import { openApp } from "./toolchain/electron.ts";

const TASK = "Fix the failing test";
const ASKS_FOR_TASK = /fix|test|修|测试/i;
/** About the speed of a small model on a laptop. */
const PACE = { firstByteDelayMs: 300, chunkChars: 4, chunkDelayMs: 20 };

const workspace = createSampleProject();

function scripted(text: string): Reply {
  return { text: `This reply is scripted: the demo has no real model. ${text}` };
}

/** Each step follows from the last real result, so the script never claims what did not happen. */
function nextStep({ messages, tools }: RecordedRequest): Reply {
  const last = messages.at(-1);
  const isBroken = readFileSync(join(workspace, SOURCE), "utf8").includes(BUG);
  if (last?.role !== "tool") {
    if (!isBroken) return scripted("Its one task is done. To work with a model of your own, run `npm start`.");
    const canStart = tools.length > 0 && ASKS_FOR_TASK.test(last?.text ?? "");
    return canStart ? readSource : scripted(`It knows one task. In Agent, type “${TASK}”.`);
  }
  const tool = messages.at(-2)?.calls[0]?.name;
  if (tool === "read" && last.text.includes(BUG)) return editSource;
  if (tool === "edit" && !isBroken) return { thinking: "Now the tests should confirm it.", ...shell(TEST_COMMAND) };
  return last.text.includes("pass 2") ? answer : scripted("That step did not go as written, so the script ends here.");
}

const server = await startScriptedServer({
  flavour: "llamacpp",
  models: ["scripted-demo"],
  contextWindow: 8192,
  script: (request) => ({ ...nextStep(request), ...PACE }),
});
const data = scratchFolder("data");
// Ctrl+C would otherwise skip the removal of the scratch folders.
process.once("SIGINT", () => process.exit());
console.log(`The model in this demo is scripted. The tools and token counts are real. Type: ${TASK}`);
try {
  await openApp([workspace, ...process.argv.slice(2)], {
    KOCHAB_DEMO: "1",
    KOCHAB_DISCOVERY: server.url,
    KOCHAB_DATA_DIR: data,
    PI_CODING_AGENT_DIR: join(data, "pi"),
  });
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
} finally {
  await server.close();
}
