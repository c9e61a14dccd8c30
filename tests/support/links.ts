import { symlinkSync } from "node:fs";
import type { TestContext } from "vitest";

/** A link that Windows lets any user make. Wine makes none, so there the rest of the test is skipped. */
export function linkFolder(target: string, path: string, skip: TestContext["skip"]): void {
  try {
    symlinkSync(target, path, "junction");
  } catch (error) {
    skip((error as NodeJS.ErrnoException).code === "ENOTSUP", "no links here");
    throw error;
  }
}
