const MB = 2 ** 20;

export const LIMITS = {
  /** A larger file is left out of snapshots. */
  fileBytes: 8 * MB,
  /** The same for a file that is saved by name, before a file tool or a restore changes it. */
  namedFileBytes: 64 * MB,
  /** Files and folders in one snapshot. Past this, it takes on no file of which the last one knew nothing. */
  entries: 50_000,
  /** Content in one snapshot. Past this, the largest files are left out. */
  snapshotBytes: 256 * MB,
  /** The store, for all projects together. Past this, the oldest snapshots are pruned. */
  storeBytes: 2048 * MB,
};

export type Limits = typeof LIMITS;
