import { BlockList, isIP } from "node:net";
import { isLoopback, parseEntry, type Target } from "./allowlist.ts";

export function hasProxy(host: NodeJS.ProcessEnv): boolean {
  return ["http_proxy", "https_proxy", "all_proxy"].some((name) => host[name] || host[name.toUpperCase()]);
}

/** The proxy that the host itself would use for this target, if any. */
export function upstreamFor(target: Target, scheme: "http" | "https", host: NodeJS.ProcessEnv): URL | undefined {
  const variable = (name: string): string | undefined => host[name] || host[name.toUpperCase()];
  const named = variable(`${scheme}_proxy`) ?? variable("all_proxy");
  const exceptions = (variable("no_proxy") ?? "").split(/[\s,]+/);
  if (!named || isLoopback(target.host) || exceptions.some((exception) => excepts(exception, target))) return undefined;

  const address = named.includes("://") ? named : `http://${named}`;
  // The address may hold a password, and this message reaches the sandbox.
  if (!URL.canParse(address) || !/^https?:/i.test(address)) {
    throw new Error(`this machine's own proxy is not an HTTP proxy. Set ${scheme}_proxy to an http:// address`);
  }
  return new URL(address);
}

function excepts(exception: string, { host, port }: Target): boolean {
  if (exception === "*" || exception === host) return true;
  if (exception.includes("/")) return inSubnet(host, exception);
  const entry = parseEntry(exception.replace(/^\*?\./, ""));
  if (!entry || (entry.port !== undefined && entry.port !== port)) return false;
  return host === entry.host || host.endsWith(`.${entry.host}`);
}

function inSubnet(host: string, subnet: string): boolean {
  const [base = "", bits = ""] = subnet.split("/");
  const version = isIP(base);
  if (version === 0 || version !== isIP(host)) return false;
  if (!/^\d+$/.test(bits) || Number(bits) > (version === 6 ? 128 : 32)) return false;
  const family = version === 6 ? "ipv6" : "ipv4";
  const list = new BlockList();
  list.addSubnet(base, Number(bits), family);
  return list.check(host, family);
}
