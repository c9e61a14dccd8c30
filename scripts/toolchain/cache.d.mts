export const repoRoot: string;

/**
 * The path of `.cache/NAME`. `fill` is called to create that folder when it is missing,
 * was left half made, or was made from another `recipe`.
 */
export function cachedFolder(name: string, recipe: string, fill: (folder: string) => Promise<void>): Promise<string>;
