import * as z from "zod";
import { isRecord, parseLooseJson } from "./loose-json.ts";

/** The part of JSON Schema that repair needs. Whatever it cannot read allows any value. */
const Keywords = z
  .object({
    type: z.union([z.string(), z.array(z.string())]).optional(),
    nullable: z.boolean().optional(),
    anyOf: z.array(z.unknown()).optional(),
    oneOf: z.array(z.unknown()).optional(),
    properties: z.record(z.string(), z.unknown()).optional(),
    patternProperties: z.unknown().optional(),
    additionalProperties: z.unknown().optional(),
    required: z.array(z.string()).optional(),
    items: z.unknown().optional(),
  })
  .catch({});

export interface Shape {
  properties: Map<string, unknown>;
  required: string[];
  /** No other properties are allowed. */
  closed: boolean;
}

export function shapeOf(schema: unknown): Shape {
  const { properties = {}, required = [], additionalProperties, patternProperties } = Keywords.parse(schema);
  return {
    properties: new Map(Object.entries(properties)),
    required,
    closed: additionalProperties === false && !patternProperties,
  };
}

/** The types that a schema allows; none means any. */
export function typesOf(schema: unknown): string[] {
  const { type, nullable, anyOf, oneOf } = Keywords.parse(schema);
  if (type) return [type, nullable ? "null" : []].flat();
  const branches = (anyOf ?? oneOf ?? []).map(typesOf);
  return branches.some((types) => types.length === 0) ? [] : branches.flat();
}

export function hasAllowedType(value: unknown, schema: unknown): boolean {
  const types = typesOf(schema);
  const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  return types.length === 0 || types.includes(type) || (Number.isInteger(value) && types.includes("integer"));
}

/** Gives values the types that the schema asks for, and drops `null` where it stands for "not given". */
export function fitTypes(args: Record<string, unknown>, schema: unknown): Record<string, unknown> {
  const { properties, required } = shapeOf(schema);
  return Object.fromEntries(
    Object.entries(args)
      .map(([key, value]) => [key, fitValue(value, properties.get(key))] as const)
      .filter(([key, value]) => value !== null || required.includes(key) || hasAllowedType(null, properties.get(key))),
  );
}

function fitValue(given: unknown, schema: unknown): unknown {
  const value = hasAllowedType(given, schema) ? given : convert(given, schema);
  if (isRecord(value)) return fitTypes(value, schema);
  if (!Array.isArray(value)) return value;
  const { items } = Keywords.parse(schema);
  return value.map((item) => fitValue(item, items));
}

function convert(value: unknown, schema: unknown): unknown {
  // Only whole numbers: 1.10 would come back as "1.1".
  const other = typeof value === "string" ? parseLooseJson(value) : Number.isSafeInteger(value) ? `${value}` : value;
  return other === null || (other !== undefined && hasAllowedType(other, schema)) ? other : value;
}
