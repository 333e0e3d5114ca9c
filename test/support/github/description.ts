// GitHub's own OpenAPI description, which every request to the loopback GitHub is held to. Its package unpacks to
// over 400 MB, so it is no dependency: the one file that is needed is fetched once, and kept beside the others.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";

const PACKAGE = "@octokit/openapi@24.0.0";
const FILE = "package/generated/api.github.com.json";
const CACHE = resolve("node_modules/.cache");
const KEPT = join(CACHE, `${PACKAGE.replace(/\W+/g, "-").slice(1)}.json`);

type Schema = { type?: string; properties?: Record<string, unknown> };
type Parameter = { $ref?: string; name: string; in: string; schema: Schema };

interface Operation {
  parameters?: Parameter[];
  requestBody?: { content: Record<string, { schema: Schema }> };
}

interface Description {
  paths: Record<string, Record<string, Operation>>;
  components: { parameters: Record<string, Parameter> };
}

/** Nothing on a machine that cannot reach the registry. One test is then skipped, to say so. */
export const description: Description | undefined = isKept() ? JSON.parse(readFileSync(KEPT, "utf8")) : undefined;

function isKept(): boolean {
  if (existsSync(KEPT)) return true;
  mkdirSync(CACHE, { recursive: true });
  const cwd = mkdtempSync(join(CACHE, "openapi-"));
  try {
    const options = { cwd, encoding: "utf8", stdio: "pipe", timeout: 90_000 } as const;
    const archive = execFileSync("npm", ["pack", "--silent", "--fetch-retries=0", PACKAGE], options).trim();
    execFileSync("tar", ["-xzf", archive, FILE], options);
    renameSync(join(cwd, FILE), KEPT);
    return true;
  } catch {
    return false;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** What the description has against a request. */
export function objectionsTo(method: string, { pathname, searchParams }: URL, body: string): string[] {
  if (!description) return [];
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
