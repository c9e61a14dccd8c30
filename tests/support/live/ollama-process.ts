import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { condaProgram } from "../../../scripts/toolchain/conda.mjs";
import { homeEnv, LOOPBACK, type ServerProcess, startServerProcess } from "./server-process.ts";

/** Starts an Ollama whose only model is `model`, made from the text of a Modelfile. */
export async function serveModelfile(model: string, modelfile: string): Promise<ServerProcess> {
  const ollama = await condaProgram("ollama=*=cpu*", "ollama");
  const server = await startServerProcess(ollama, "/api/version", (port) => ({
    args: ["serve"],
    // Without OLLAMA_NO_CLOUD it asks ollama.com for model recommendations as it starts.
    // Only its debug log tells when a model is idle.
    env: { OLLAMA_HOST: `${LOOPBACK}:${port}`, OLLAMA_NO_CLOUD: "1", OLLAMA_DEBUG: "1" },
  }));
  try {
    await writeFile(join(server.home, "Modelfile"), modelfile);
    await execa(ollama, ["create", model], {
      cwd: server.home,
      env: { ...homeEnv(server.home), OLLAMA_HOST: server.url },
      extendEnv: false,
    });
    return server;
  } catch (error) {
    await server.stop();
    throw error;
  }
}
