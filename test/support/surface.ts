import { settingsJsonSchema } from "../../src/workspace/settings/json-schema.ts";

/** Every setting, as `section.key`. A name that the person chooses is `NAME`. */
export function settingKeys(schema = settingsJsonSchema(), path = ""): string[] {
  const forms = [schema, ...(schema.anyOf ?? [])];
  const children = forms.flatMap(({ properties = {}, additionalProperties: named }) => [
    ...Object.entries(properties),
    ...(named?.properties ? [["NAME", named]] : []),
  ]);
  if (children.length === 0) return [path];
  return children.flatMap(([key, child]) => settingKeys(child, path ? `${path}.${key}` : key));
}

/** The path to each leaf of a JSON value, such as `tasks[].held.code`. */
export function fieldsOfValue(value: unknown, path = ""): string[] {
  if (typeof value !== "object" || value === null) return [`${path}: ${value === null ? "null" : typeof value}`];
  const inner = Array.isArray(value)
    ? value.flatMap((item) => fieldsOfValue(item, `${path}[]`))
    : Object.entries(value).flatMap(([key, item]) => fieldsOfValue(item, `${path}.${key}`));
  return inner.length > 0 ? [...new Set(inner)] : [path];
}

/** The same for all that a JSON Schema allows. References are to `root.components.schemas`. */
export function fieldsOfSchema(schema, root = schema, path = "", seen: string[] = []): string[] {
  const name = schema.$ref?.split("/").at(-1);
  if (name)
    return seen.includes(name) ? [] : fieldsOfSchema(root.components.schemas[name], root, path, [...seen, name]);
  const forms = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (forms) return forms.flatMap((form) => fieldsOfSchema(form, root, path, seen));
  if (schema.items) return fieldsOfSchema(schema.items, root, `${path}[]`, seen);
  if (!schema.properties) return (schema.enum ?? [schema.const ?? schema.type ?? "any"]).map((is) => `${path}: ${is}`);
  return Object.entries(schema.properties).flatMap(([key, inner]) =>
    fieldsOfSchema(inner, root, `${path}.${key}`, seen),
  );
}
