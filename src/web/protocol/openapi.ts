import * as z from "zod";
import { partsOf } from "./name.ts";
import { EVENTS, PROTOCOL_VERSION, ROUTES, type Route } from "./routes.ts";
import { answer } from "./shapes.ts";

type Schema = z.core.JSONSchema.JSONSchema;
type Convert = (shape: z.ZodType) => Schema;

export function openApi(): object {
  const schemas: Record<string, unknown> = {};
  // As input, since only then does zod leave objects open to the fields that a later release may add.
  const convert: Convert = (shape) => {
    const json = JSON.stringify(z.toJSONSchema(z.object({ shape }), { io: "input" }));
    const { $defs, properties } = JSON.parse(json.replaceAll('"#/$defs/', '"#/components/schemas/'));
    Object.assign(schemas, $defs);
    return properties.shape;
  };

  const paths: Record<string, Record<string, object>> = {};
  for (const [name, route] of [...Object.entries(ROUTES), [EVENTS.name, EVENTS] as const]) {
    const { method, path } = partsOf(name);
    paths[path] = { ...paths[path], [method.toLowerCase()]: operationOf(name, route, convert) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Cascade", version: String(PROTOCOL_VERSION) },
    security: [{ token: [] }],
    paths,
    components: {
      schemas,
      securitySchemes: { token: { type: "http", scheme: "bearer", description: "The text of `.cascade/token`." } },
    },
  };
}

function operationOf(name: string, { summary, input, output }: Route, convert: Convert): object {
  const { method, parameters: inPath } = partsOf(name);
  const { properties = {}, required = [], ...body } = convert(input);
  const fields = Object.entries(properties);
  const inBody = method === "GET" ? [] : fields.filter(([field]) => !inPath.includes(field));
  const parameters = fields
    .filter((field) => !inBody.includes(field))
    .map(([field, schema]) => ({
      name: field,
      in: inPath.includes(field) ? "path" : "query",
      required: required.includes(field),
      schema,
    }));
  const schema = {
    ...body,
    properties: Object.fromEntries(inBody),
    required: required.filter((field) => !inPath.includes(field)),
  };

  const isStream = name === EVENTS.name;
  const resume = { name: "Last-Event-ID", in: "header", schema: { type: "integer" } };
  return {
    summary,
    parameters: isStream ? [...parameters, resume] : parameters,
    ...(inBody.length > 0 && { requestBody: { required: true, content: { "application/json": { schema } } } }),
    responses: {
      200: {
        description: isStream ? "Each event's data is one of these, as JSON." : "Done.",
        content: { [isStream ? "text/event-stream" : "application/json"]: { schema: convert(output) } },
      },
      default: {
        description: "Not done. The message gives the cause and the next step.",
        content: { "application/json": { schema: convert(answer) } },
      },
    },
  };
}
