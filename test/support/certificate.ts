import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { scratchFolder } from "./scratch.ts";

/** The paths of a self-signed certificate for `name`, and of its key. */
export function certificateFor(name: string): { cert: string; key: string } {
  const folder = scratchFolder();
  const [cert, key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const extensions = [`subjectAltName=DNS:${name}`, "basicConstraints=critical,CA:FALSE"];
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=${name}`;
  const files = ["-out", cert, "-keyout", key];
  execFileSync("openssl", [...request.split(" "), ...extensions.flatMap((one) => ["-addext", one]), ...files], {
    stdio: "pipe",
  });
  return { cert, key };
}
