import { BlockList, isIP } from "node:net";

/** A host in its one normal spelling (lower case, no brackets, no final dot), and a port. */
export interface Target {
  host: string;
  port: number;
}

/** One entry of a list. Without a port it stands for every port; a host that starts with `*.`, for every subdomain. */
export interface Entry {
  host: string;
  port: number | undefined;
}

export interface Allowlist {
  entries: readonly Entry[];
  anyHost: boolean;
}

const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "::1"];

// Link-local addresses, and the two others at which clouds hand out a machine's credentials.
const METADATA = new BlockList();
METADATA.addSubnet("169.254.0.0", 16);
METADATA.addSubnet("fe80::", 10, "ipv6");
METADATA.addAddress("100.100.100.200");
METADATA.addAddress("fd00:ec2::254", "ipv6");

/** Reads `host[:port]`. The URL parser turns every spelling of an address, such as `0x7f.1`, into the usual one. */
export function parseEntry(text: string): Entry | undefined {
  const [, wildcard = "", name, digits] = /^(\*\.)?(\[[\da-f:.]+\]|[^\s:/@*?#\\]+)(?::(\d+))?$/i.exec(text) ?? [];
  if (!name || !URL.canParse(`http://${name}`)) return undefined;
  const host = new URL(`http://${name}`).hostname.replace(/^\[|\]$|\.$/g, "");
  const port = digits === undefined ? undefined : Number(digits);
  if (!host || (wildcard && isIP(host)) || port === 0 || (port ?? 0) > 65535) return undefined;
  return { host: wildcard + host, port };
}

export function parseTarget(text: string, defaultPort: number): Target | undefined {
  const entry = parseEntry(text);
  return entry && !entry.host.startsWith("*") ? { host: entry.host, port: entry.port ?? defaultPort } : undefined;
}

export function allows({ entries, anyHost }: Allowlist, target: Target): boolean {
  return entries.some((entry) => matches(entry, target)) || (anyHost && !isLinkLocal(target.host));
}

function matches(entry: Entry, { host, port }: Target): boolean {
  if (entry.port !== undefined && entry.port !== port) return false;
  if (entry.host.startsWith("*.")) return host.endsWith(entry.host.slice(1));
  return entry.host === host || (isLoopback(entry.host) && isLoopback(host));
}

export function isLoopback(host: string): boolean {
  return LOOPBACK_NAMES.includes(host);
}

export function isLinkLocal(host: string): boolean {
  const version = isIP(host);
  return version !== 0 && METADATA.check(host, version === 6 ? "ipv6" : "ipv4");
}

export function authority({ host, port }: Target): string {
  return `${host.includes(":") ? `[${host}]` : host}:${port}`;
}

/** The entry that a person would list to let this target through. */
export function entryFor(target: Target): string {
  return isLoopback(target.host) ? authority(target) : authority(target).replace(/:(80|443)$/, "");
}
