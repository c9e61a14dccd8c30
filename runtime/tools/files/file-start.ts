import { open } from "node:fs/promises";

/** Files up to this size are held in memory whole. Larger ones are streamed, and cannot be edited. */
export const MAX_LOADED_BYTES = 16 * 2 ** 20;

export interface FileStart {
  path: string;
  size: number;
  /** All of the file, unless it is larger than `MAX_LOADED_BYTES`. */
  bytes: Buffer;
}

export async function readStart(path: string): Promise<FileStart> {
  const handle = await open(path);
  try {
    const { size } = await handle.stat();
    if (size <= MAX_LOADED_BYTES) {
      const bytes = await handle.readFile();
      return { path, size: bytes.length, bytes };
    }
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(2 ** 20));
    // Cut after a line, so that half a character does not make UTF-8 look like another encoding.
    return { path, size, bytes: buffer.subarray(0, buffer.lastIndexOf("\n") + 1 || bytesRead) };
  } finally {
    await handle.close();
  }
}
