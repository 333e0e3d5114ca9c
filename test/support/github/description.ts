// GitHub's own OpenAPI description, which every request to the loopback GitHub is held to.
import { readFileSync } from "node:fs";
import * as z from "zod";
import { DESCRIPTION } from "./fetch.ts";

type Schema = { type?: string; properties?: Record<string, unknown> };
type Parameter = { $ref?: string; name: string; in: string; schema: Schema };

interface Operation {
  parameters?: Parameter[];
  responses: Record<string, { content: Record<string, { examples: { default: { $ref: string } } }> }>;
  requestBody?: { content: Record<string, { schema: Schema }> };
}

interface Description {
  paths: Record<string, Record<string, Operation>>;
  components: { parameters: Record<string, Parameter>; examples: Record<string, { value: Record<string, unknown>[] }> };
}

const description: Description = JSON.parse(readFileSync(DESCRIPTION, "utf8"));

/** The answer that the description gives as its example, for a path under a repository. */
export function exampleOf(path: string): Record<string, unknown>[] {
  const operation = description.paths[`/repos/{owner}/{repo}/${path}`]?.get;
  const name = operation?.responses["200"]?.content["application/json"]?.examples.default.$ref.split("/").at(-1);
  const example = description.components.examples[name ?? ""]?.value;
  if (!example) throw new Error(`The description has no example for ${path}.`);
  return example;
}

/** What the description has against a request. */
export function objectionsTo(method: string, { pathname, searchParams }: URL, body: string): string[] {
  const fits = (template: string): boolean => new RegExp(`^${template.replace(/\{[^}]+\}/g, "[^/]+")}$`).test(pathname);
  // Of `issues/comments` and `issues/{number}`, the one that is spelt out wins.
  const [template = ""] = Object.keys(description.paths)
    .filter(fits)
    .sort((a, b) => a.split("{").length - b.split("{").length);
  const operation = description.paths[template]?.[method.toLowerCase()];
  if (!operation) return [`${method} ${pathname} is no operation`];

  const known = description.components.parameters;
  const parameters = (operation.parameters ?? []).map((given) => known[given.$ref?.split("/").at(-1) ?? ""] ?? given);
  const wrongQueries = [...searchParams].filter(([name, value]) => {
    const schema = parameters.find((parameter) => parameter.in === "query" && parameter.name === name)?.schema;
    return !schema || !allows(schema, schema.type === "integer" ? Number(value) : value);
  });
  const schema = operation.requestBody?.content["application/json"]?.schema;
  const isBodyWrong = schema ? !allows({ ...schema, additionalProperties: false }, JSON.parse(body)) : body !== "";
  return [
    ...wrongQueries.map(([name, value]) => `${template} takes no ${name}=${value}`),
    ...(isBodyWrong ? [`${template} takes no such body`] : []),
  ];
}

function allows(schema: object, value: unknown): boolean {
  return z.fromJSONSchema(schema, { defaultTarget: "openapi-3.0" }).safeParse(value).success;
}
