const PARAMETER = /\{(\w+)\}/g;

/** The parts of a route's name, such as `GET /api/tasks/{task}`. */
export function partsOf(name: string): { method: string; path: string; parameters: string[] } {
  const [method = "", path = ""] = name.split(" ");
  return { method, path, parameters: [...path.matchAll(PARAMETER)].map(([, parameter = ""]) => parameter) };
}

export function fillPath(path: string, fill: (parameter: string) => string): string {
  return path.replace(PARAMETER, (_, parameter: string) => fill(parameter));
}
