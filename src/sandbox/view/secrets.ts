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

const SETTINGS_FOLDERS = ["etc", "conf"];

/** Folders that hold one installation in each of theirs, or one level further down. */
const INSTALLATIONS = /\/(versions|envs|installs(\/[^/]+)?)$/;

/** The system's own programs, libraries and certificates: thousands of names, none of them a person's. */
const PACKAGED = /^\/usr\/(s?bin|lib\w*|share|include)$|^\/etc\/(alternatives|ssl\/certs)$|^\/(nix|gnu)\/store$/;

/** What must be covered near the top of a mounted folder. A read-only mount does not stop a connection to a socket. */
export function secretsIn(folder: string): string[] {
  if (PACKAGED.test(folder)) return [];
  const holdsInstallations = INSTALLATIONS.test(folder);
  return entries(folder).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isSocket() || entry.isFIFO() || SECRET_NAMES.some((name) => name.test(entry.name))) return [path];
    const deeper = holdsInstallations || SETTINGS_FOLDERS.includes(entry.name) || INSTALLATIONS.test(path);
    return deeper && entry.isDirectory() ? secretsIn(path) : [];
  });
}
