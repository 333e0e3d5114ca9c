import { realpathSync, statSync } from "node:fs";
import { userInfo } from "node:os";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { entries, outermost, trace, within, withinAny } from "./paths.ts";
import { secretsIn } from "./secrets.ts";
import { CERTIFICATE_VARIABLES, SYSTEM_FOLDERS, systemPaths } from "./system.ts";
import { INSTALLATION_VARIABLES, needsOf, VERSION_VARIABLES } from "./toolchains.ts";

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

/** Folders that everyone uses. Like a home, they are never mounted whole, even when they are on PATH. */
const SHARED_FOLDERS = ["/tmp", "/var/tmp", "/var/lib", "/run", "/etc", "/opt", "/home", "/proc", "/dev", "/sys"];

let last: { key: string; view: HostView } | undefined;

/** A session opens several sandboxes, so the view is kept until the environment or a folder on PATH changes. */
export function hostView(host: NodeJS.ProcessEnv): HostView {
  const key = JSON.stringify([host, searchPath(host).map(changedAt)]);
  if (last?.key !== key) last = { key, view: new Survey(host).view() };
  return last.view;
}

class Survey {
  readonly #host: NodeJS.ProcessEnv;
  readonly #homes: string[];
  readonly #paths = new Set<string>();
  readonly #links = new Map<string, string>();
  readonly #visited = new Set<string>();
  readonly #env: Record<string, string> = {};

  constructor(host: NodeJS.ProcessEnv) {
    this.#host = host;
    this.#homes = [host.HOME, accountHome()].flatMap((home) => (home && trace(home)?.real) || []);
  }

  view(): HostView {
    for (const path of systemPaths()) this.#show(path);
    const folders = [...new Set([...searchPath(this.#host), dirname(process.execPath), "/usr/bin", "/bin"])];
    for (const folder of folders) this.#showPrograms(folder);
    this.#show(process.execPath);
    this.#passVariables();

    const mounts = outermost(this.#paths);
    const searched = [...this.#paths, "/usr/local"].filter(
      (path) => !/\/(bin|lib\w*|certs)$/.test(path) || !withinAny(path, SYSTEM_FOLDERS),
    );
    const secrets = [...searched.flatMap(secretsIn).flatMap((path) => trace(path)?.real ?? []), ...this.#homes];
    const env = { ...this.#env, PATH: folders.join(":") };
    return { mounts, links: this.#links, secrets: secrets.filter((path) => withinAny(path, mounts)), env };
  }

  #show(path: string): string | undefined {
    const found = trace(path);
    if (!found) return undefined;
    const tooWide = [...this.#homes, ...SHARED_FOLDERS].some((folder) => within(folder, found.real));
    if (tooWide && !SYSTEM_FOLDERS.includes(path)) return undefined;
    this.#paths.add(found.real);
    for (const [link, target] of found.links) this.#links.set(link, target);
    return found.real;
  }

  #showPrograms(folder: string): void {
    const real = this.#show(folder);
    if (!real || this.#visited.has(real)) return;
    this.#visited.add(real);
    this.#showNeeds(real);
    for (const entry of entries(real)) if (entry.isSymbolicLink()) this.#showLinked(join(real, entry.name));
  }

  #showNeeds(folder: string): void {
    for (const { paths = [], programs = [], env } of needsOf(folder, this.#host)) {
      for (const path of paths) this.#show(path);
      for (const more of programs) this.#showPrograms(more);
      // The first on PATH is the one that runs.
      for (const [name, value] of Object.entries(env ?? {})) this.#env[name] ??= value;
    }
  }

  /** A link to a program brings that program and its installation, but not whatever else lies beside it. */
  #showLinked(link: string): void {
    const real = realPath(link);
    if (!real || (withinAny(real, SYSTEM_FOLDERS) && withinAny(link, SYSTEM_FOLDERS))) return;
    if (!isProgram(real) || !this.#show(link)) return;
    const folder = dirname(real);
    if (basename(folder) === "bin") this.#showPrograms(folder);
    else this.#showNeeds(folder);
  }

  #passVariables(): void {
    for (const [name, value] of Object.entries(this.#host)) {
      if (!value) continue;
      const installation = INSTALLATION_VARIABLES.includes(name) && isAbsolute(value);
      const certificates = CERTIFICATE_VARIABLES.includes(name);
      if (installation) this.#showPrograms(join(value, "bin"));
      if (certificates) for (const path of value.split(":").filter(isAbsolute)) this.#show(path);
      if (installation || certificates || VERSION_VARIABLES.test(name)) this.#env[name] = value;
    }
  }
}

function searchPath(host: NodeJS.ProcessEnv): string[] {
  return (host.PATH ?? "").split(":").flatMap((folder) => (isAbsolute(folder) ? resolve(folder) : []));
}

function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function changedAt(folder: string): number | undefined {
  return orNothing(() => statSync(folder, { throwIfNoEntry: false })?.mtimeMs);
}

function realPath(path: string): string | undefined {
  return orNothing(() => realpathSync.native(path));
}

function isProgram(path: string): boolean {
  const stats = orNothing(() => statSync(path));
  return stats?.isFile() === true && (stats.mode & 0o111) !== 0;
}

function accountHome(): string | undefined {
  return orNothing(() => userInfo().homedir);
}
