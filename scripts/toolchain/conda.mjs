// Plain JavaScript, because the launcher needs it before it has a Node that runs TypeScript.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { cachedFolder } from "./cache.mjs";

function micromamba(command, ...args) {
  const { error, status, stdout, stderr } = spawnSync(
    "micromamba",
    [command, "--override-channels", "--channel", "conda-forge", ...args],
    { encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY },
  );
  if (error) throw new Error(`micromamba, which installs conda-forge packages, did not start: ${error.message}`);
  if (status !== 0) throw new Error(`micromamba ${command} failed:\n${stderr}`);
  return stdout;
}

export async function condaProgram(spec, program) {
  const [packageName] = spec.split("=");
  const prefix = await cachedFolder(packageName, spec, async (folder) => {
    console.error(`Installing ${spec} from conda-forge into ${folder}`);
    micromamba("create", "--yes", "--prefix", folder, spec);
  });
  const candidates =
    process.platform === "win32" ? [`${program}.exe`, `Library/bin/${program}.exe`] : [`bin/${program}`];
  const path = candidates.map((candidate) => join(prefix, candidate)).find(existsSync);
  if (!path) throw new Error(`conda-forge's ${spec} has no program named ${program}.`);
  return path;
}

export function installWithoutDependencies(spec, prefix) {
  const [found] = JSON.parse(micromamba("search", "--json", spec)).result.pkgs;
  if (!found) throw new Error(`conda-forge has no ${spec} for this platform.`);
  // Given an address instead of a name, micromamba skips its solver.
  micromamba("create", "--yes", "--prefix", prefix, found.url);
}
