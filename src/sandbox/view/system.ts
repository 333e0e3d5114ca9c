import { entries } from "./paths.ts";

export const SYSTEM_FOLDERS = [
  "/usr",
  "/bin",
  "/sbin",
  "/lib",
  "/lib32",
  "/lib64",
  "/libx32",
  "/nix/store",
  "/gnu/store",
];

/** /etc is shown by name, not hidden by name, because root can read all of it. */
const ETC_NAMES =
  /^(alternatives|ld\.so\.cache|ld-musl.*|localtime|os-release|protocols|services|mime\.types|fonts|ca-certificates|crypto-policies|(java|jvm|python|pypy).*|maven|R|php|mono|chromium\.d)$/;

const ETC_PATHS = [
  ...["/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/ssl/ca-bundle.pem", "/etc/ssl/openssl.cnf"],
  ...["/etc/pki/ca-trust", "/etc/pki/java", "/etc/pki/tls/certs", "/etc/pki/tls/cert.pem", "/etc/pki/tls/openssl.cnf"],
  "/var/lib/ca-certificates",
];

/** Variables that name the certificate authorities to trust. */
export const CERTIFICATE_VARIABLES = [
  ...["SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "PIP_CERT", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"],
  ...["GIT_SSL_CAINFO", "CARGO_HTTP_CAINFO", "NIX_SSL_CERT_FILE", "npm_config_cafile"],
];

export function systemPaths(): string[] {
  const named = entries("/etc").filter(({ name }) => ETC_NAMES.test(name));
  return [...SYSTEM_FOLDERS, "/usr/local", ...ETC_PATHS, ...named.map(({ name }) => `/etc/${name}`)];
}
