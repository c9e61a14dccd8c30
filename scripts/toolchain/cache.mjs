// Plain JavaScript, because the launcher needs it before it has a Node that runs TypeScript.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const repoRoot = join(dirname(fileURLToPath(import.meta.url)), "..", "..");

export async function cachedFolder(name, recipe, fill) {
  const folder = join(repoRoot, ".cache", name);
  const stampFile = join(folder, ".complete");
  // Conda writes absolute paths into what it installs, so a moved clone starts again.
  const stamp = `${folder}\n${recipe}`;
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return folder;

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(dirname(folder), { recursive: true });
  await fill(folder);
  writeFileSync(stampFile, stamp);
  return folder;
}
