type Properties = Record<string, { type: "string" | "integer" | "boolean"; description?: string }>;

export function parameters(required: Properties, optional: Properties = {}): Record<string, unknown> {
  return { type: "object", properties: { ...required, ...optional }, required: Object.keys(required) };
}
