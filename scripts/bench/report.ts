type Cell = string | number;

export interface Target {
  wanted: string;
  measured: string;
  met: boolean;
}

/** Prints its tables as it goes, and gives back the targets that they decide. */
export type Section = () => Promise<Target[]>;

export function whole(value: number): string {
  return Math.round(value).toLocaleString("en-US");
}

/** A Markdown table, so that it can go into the docs as it is. Its first row's keys are the headings. */
export function printTable(title: string, rows: Record<string, Cell>[], ...notes: string[]): void {
  const columns = Object.keys(rows[0] ?? {}).map((heading) => {
    const cells = rows.map(({ [heading]: cell = "" }) => (typeof cell === "number" ? whole(cell) : cell));
    const width = Math.max(3, heading.length, ...cells.map(({ length }) => length));
    const isFigures = cells.every((cell) => /^[\d—-]/.test(cell));
    const rule = "-".repeat(width - 1) + (isFigures ? ":" : "-");
    return [heading, rule, ...cells].map((cell) => (isFigures ? cell.padStart(width) : cell.padEnd(width)));
  });
  const lines = (columns[0] ?? []).map((_, row) => `| ${columns.map((column) => column[row]).join(" | ")} |`);
  console.log(["", `${title}\n`, ...lines, ...(notes.length > 0 ? ["", ...notes] : [])].join("\n"));
}

export function printTargets(targets: readonly Target[]): void {
  printTable(
    `Targets: ${targets.filter(({ met }) => met).length} of ${targets.length} met`,
    targets.map(({ wanted, measured, met }) => ({ target: wanted, measured, result: met ? "met" : "MISSED" })),
  );
}
