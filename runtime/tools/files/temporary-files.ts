import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/*
 * A temporary file has to lie beside the file that it replaces: made anywhere else, it would bring along that other
 * folder's access rights. A process that is killed leaves it there, so a note outside the project says where it is.
 * The note has the same name, which holds the process id.
 */
const NAME = /^\.kochab-(\d+)-[\da-f-]+\.tmp$/;

function notesFolder(): string {
  return join(tmpdir(), `kochab-saving-${process.getuid?.() ?? "notes"}`);
}

/** Lends a path in `folder`, and removes what is there afterwards. */
export async function withTemporaryFile<T>(folder: string, use: (path: string) => Promise<T>): Promise<T> {
  const name = `.kochab-${process.pid}-${randomUUID()}.tmp`;
  const note = join(notesFolder(), name);
  // Saving matters more than tidying up after a kill.
  await mkdir(notesFolder(), { recursive: true, mode: 0o700 })
    .then(() => writeFile(note, folder, { flag: "wx", mode: 0o600 }))
    .catch(() => {});
  try {
    return await use(join(folder, name));
  } finally {
    await rm(join(folder, name), { force: true });
    await rm(note).catch(() => {});
  }
}

/** Removes the temporary files of processes that were killed, in whichever project. */
export function removeAbandonedFiles(): void {
  const notes = attempt(() => readdirSync(notesFolder(), { withFileTypes: true })) ?? [];
  for (const { name, parentPath } of notes.filter((note) => note.isFile())) {
    const pid = name.match(NAME)?.[1];
    if (!pid || attempt(() => process.kill(Number(pid), 0))) continue;
    attempt(() => {
      // A note that is still empty comes before its file.
      rmSync(join(readFileSync(join(parentPath, name), "utf8") || parentPath, name), { force: true });
      rmSync(join(parentPath, name), { force: true });
    });
  }
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
