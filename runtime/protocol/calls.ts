import type * as z from "zod";

/** A table of calls, each with the schemas of its one argument and its result. */
export type CallTable = Record<string, { input: z.ZodType; output: z.ZodType }>;

export type Handlers<Table extends CallTable> = {
  -readonly [Name in keyof Table]: (input: z.output<Table[Name]["input"]>) => Promise<z.output<Table[Name]["output"]>>;
};

/** Puts each call's schema before its handler. A name that is not in the table, even an inherited one, finds nothing. */
export function validated<Table extends CallTable>(table: Table, handlers: Handlers<Table>): Handlers<Table> {
  const checked = Object.create(null);
  for (const [name, { input }] of Object.entries(table)) {
    checked[name] = async (value: unknown) => handlers[name]?.(input.parse(value) as never);
  }
  return checked;
}
