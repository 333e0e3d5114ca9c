import * as z from "zod";
import { settingsSchema } from "./schema.ts";

type Schema = z.core.JSONSchema.BaseSchema;

/** The settings as an editor should see them. The build writes this to `dist/cascade.schema.json`. */
export function settingsJsonSchema(): Record<string, unknown> {
  return {
    title: "Cascade settings",
    ...asWritten(z.toJSONSchema(settingsSchema, { io: "input", target: "draft-7" })),
  };
}

/** An editor's YAML parser types its scalars, as ours does not: `PORT: 80` is text to us, and `setup:` is absent. */
function asWritten(schema: Schema): Schema {
  const written = { ...schema };
  const within = (inner: unknown): Schema => asWritten(inner as Schema);
  if (written.properties) {
    written.properties = Object.fromEntries(
      Object.entries(written.properties).map(([key, inner]) => [key, within(inner)]),
    );
  }
  if (typeof written.additionalProperties === "object")
    written.additionalProperties = within(written.additionalProperties);
  if (written.anyOf) written.anyOf = written.anyOf.map(within);
  if (written.enum) written.enum = [...written.enum, null];
  const isText = written.type === "string" && !written.enum && !written.pattern;
  const types = isText ? ["string", "number", "boolean"] : [written.type ?? []].flat();
  return types.length > 0 ? { ...written, type: [...types, "null"] as never } : written;
}
