import { statSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { orNothing, outermost, trace, withinAny } from "./paths.ts";
import { secretsIn } from "./secrets.ts";
import { Survey } from "./survey.ts";
import { CERTIFICATE_VARIABLES, systemPaths } from "./system.ts";
import { INSTALLATION_VARIABLES, PLAIN_VARIABLES } from "./toolchains.ts";

/** What a sandbox sees of the host, all of it read-only. */
export interface HostView {
  /** Real paths, of which none lies in another. */
  mounts: string[];
  /** The symlinks that lead to them. */
  links: Map<string, string>;
  /** Real paths inside the mounts that must be covered. */
  secrets: string[];
  env: Record<string, string>;
}

let last: { key: string; survey: Survey } | undefined;

/** A session opens several sandboxes, so the survey is kept until the environment or a folder on PATH changes. */
export function hostView(env: NodeJS.ProcessEnv): HostView {
  const folders = searchPath(env);
  const key = JSON.stringify([env, folders.map(changedAt)]);
  if (last?.key !== key) last = { key, survey: surveyHost(env, folders) };
  const { paths, links, variables, homes } = last.survey;

  const mounts = outermost(paths);
  // Looked for every time, since a person may log in to a registry while the daemon runs.
  const secrets = [...paths].flatMap(secretsIn).flatMap((path) => trace(path)?.real ?? []);
  return {
    mounts,
    links,
    secrets: [...secrets, ...homes].filter((path) => withinAny(path, mounts)),
    env: { ...variables, PATH: folders.join(":") },
  };
}

function surveyHost(env: NodeJS.ProcessEnv, folders: string[]): Survey {
  const homes = [env.HOME, orNothing(() => userInfo().homedir)].flatMap((home) => (home && trace(home)?.real) || []);
  const survey = new Survey({ env, homes });
  for (const path of systemPaths()) survey.show(path);
  for (const folder of folders) survey.showPrograms(folder);
  survey.show(process.execPath);

  for (const [name, value = ""] of Object.entries(env)) {
    const installation = INSTALLATION_VARIABLES.includes(name) && isAbsolute(value);
    const certificates = CERTIFICATE_VARIABLES.includes(name);
    if (installation) survey.showPrograms(join(value, "bin"));
    if (certificates) for (const path of value.split(":").filter(isAbsolute)) survey.show(path);
    if (installation || certificates || PLAIN_VARIABLES.test(name)) survey.variables[name] = value;
  }
  return survey;
}

/** A service manager gives a short PATH, so the folders that any command needs are added. */
function searchPath(env: NodeJS.ProcessEnv): string[] {
  const given = (env.PATH ?? "").split(":").flatMap((folder) => (isAbsolute(folder) ? resolve(folder) : []));
  return [...new Set([...given, dirname(process.execPath), "/usr/bin", "/bin"])];
}

function changedAt(folder: string): number | undefined {
  return orNothing(() => statSync(folder, { throwIfNoEntry: false })?.mtimeMs);
}
