import { join } from "node:path";
import { entries } from "./paths.ts";

/** Names under which tools keep credentials, or settings that often hold them. */
const SECRET_NAMES = [
  /^\.?(npmrc|yarnrc(\.yml)?|netrc|pypirc|condarc|mambarc|gemrc|git-credentials|pgpass)$/,
  /^(pip\.conf|uv\.toml|auth\.(json|toml)|settings(-security)?\.xml|gradle\.properties)$/,
  /^\.?(credentials|secrets?)(\.(toml|json|ya?ml))?$/,
  /^\.env(rc|\..+)?$/,
  /^\.(ssh|aws|gnupg|docker|kube|git)$/,
  /^id_(rsa|dsa|ecdsa|ed25519)$/,
  /\.(key|p12|pfx)$/,
];

const SETTINGS_FOLDERS = ["", "etc", "conf"];

/** What must be covered at the top of a mounted folder. A read-only mount does not stop a connection to a socket. */
export function secretsIn(folder: string): string[] {
  return SETTINGS_FOLDERS.flatMap((part) =>
    entries(join(folder, part))
      .filter((entry) => entry.isSocket() || entry.isFIFO() || SECRET_NAMES.some((name) => name.test(entry.name)))
      .map(({ name }) => join(folder, part, name)),
  );
}
