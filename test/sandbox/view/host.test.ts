import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { atCleanUp } from "../../support/scratch.ts";
import { type Opened, opened, plant, type Wanted } from "../opened.ts";

afterEach(() => vi.unstubAllEnvs());

const DECOY = "decoy-secret";
const runs = (script: string): string => `#!/bin/sh\n${script}\n`;
const FROM_LIB = runs('cat "$(dirname "$(readlink -f "$0")")/../lib/data"');

/** In every home. None may be seen, whichever toolchain is. */
const PRIVATE = [
  ".npmrc",
  ".netrc",
  ".ssh/id_ed25519",
  ".config/pip/pip.conf",
  ".m2/settings.xml",
  ".local/share/app/token",
];

interface Layout {
  path: string;
  files: Record<string, string>;
  links?: Record<string, string>;
  secrets?: string[];
}

/** Each installs a `tool` that prints "works", laid out as that kind of toolchain is. */
const LAYOUTS: Record<string, Layout> = {
  nvm: {
    path: ".nvm/versions/node/v1/bin",
    files: { ".nvm/versions/node/v1/lib/node_modules/tool/cli": runs("echo works") },
    links: { ".nvm/versions/node/v1/bin/tool": "../lib/node_modules/tool/cli" },
    secrets: [".nvm/versions/node/v1/etc/npmrc", ".nvm/versions/node/v1/lib/node_modules/.npmrc"],
  },
  fnm: {
    path: ".local/state/fnm_multishells/1/bin",
    files: { ".local/share/fnm/v1/bin/tool": FROM_LIB, ".local/share/fnm/v1/lib/data": "works\n" },
    links: { ".local/state/fnm_multishells/1": "../../share/fnm/v1" },
  },
  volta: {
    path: ".volta/bin",
    files: { ".volta/bin/tool": runs('cat "$VOLTA_HOME/tools/data"'), ".volta/tools/data": "works\n" },
    secrets: [".volta/hooks.json"],
  },
  pyenv: {
    path: ".pyenv/shims",
    files: { ".pyenv/shims/tool": runs('cat "$PYENV_ROOT/versions/3/data"'), ".pyenv/versions/3/data": "works\n" },
    secrets: [".pyenv/versions/3/pip.conf"],
  },
  asdf: {
    path: ".asdf/shims",
    files: { ".asdf/shims/tool": runs('cat "$ASDF_DATA_DIR/installs/data"'), ".asdf/installs/data": "works\n" },
  },
  mise: {
    path: ".local/share/mise/shims",
    files: {
      ".local/bin/mise": runs('cat "$MISE_DATA_DIR/installs/data"'),
      ".local/share/mise/installs/data": "works\n",
    },
    links: { ".local/share/mise/shims/tool": "../../../bin/mise" },
    secrets: [".config/mise/config.toml"],
  },
  rustup: {
    path: ".cargo/bin",
    files: { ".cargo/bin/rustup": runs('cat "$RUSTUP_HOME/toolchains/data"'), ".rustup/toolchains/data": "works\n" },
    links: { ".cargo/bin/tool": "rustup" },
    secrets: [".cargo/credentials.toml", ".cargo/config.toml"],
  },
  sdkman: {
    path: ".sdkman/maven/current/bin",
    files: {
      ".sdkman/maven/3/bin/tool": runs('cat "$(dirname "$0")/../boot/data"'),
      ".sdkman/maven/3/bin/m2.conf": "",
      ".sdkman/maven/3/boot/data": "works\n",
    },
    links: { ".sdkman/maven/current": "3" },
    secrets: [".sdkman/maven/3/conf/settings.xml"],
  },
  conda: {
    path: "conda/bin",
    files: { "conda/bin/tool": FROM_LIB, "conda/lib/data": "works\n", "conda/conda-meta/history": "" },
    secrets: ["conda/.condarc"],
  },
  Homebrew: {
    path: "brew/bin",
    files: {
      "brew/Cellar/tool/1/bin/tool": runs('cat "$(dirname "$0")/../opt/dep/data"'),
      "brew/Cellar/dep/1/data": "works\n",
    },
    links: { "brew/bin/tool": "../Cellar/tool/1/bin/tool", "brew/opt/dep": "../Cellar/dep/1" },
    secrets: ["brew/var/postgres/data"],
  },
  "a uv tool, through its virtualenv to its Python": {
    path: ".local/bin",
    files: {
      ".local/share/uv/tools/t/bin/tool": runs('exec "$(dirname "$(readlink -f "$0")")/python"'),
      ".local/share/uv/tools/t/pyvenv.cfg": "",
      "pythons/3/bin/python": FROM_LIB,
      "pythons/3/lib/data": "works\n",
    },
    links: {
      ".local/bin/tool": "../share/uv/tools/t/bin/tool",
      ".local/share/uv/tools/t/bin/python": "../../../../../../pythons/3/bin/python",
    },
    secrets: [".local/share/uv/credentials/credentials.toml"],
  },
  "a project's own bin": {
    path: "project/bin",
    files: { "project/bin/tool": runs("echo works") },
    secrets: ["project/notes.txt", "project/bin/.env"],
  },
  "a link to a lone script": {
    path: "bin",
    files: { "Documents/tool": runs("echo works") },
    links: { "bin/tool": "../Documents/tool", "bin/diary": "../Documents/diary" },
    secrets: ["Documents/diary", "share/photos", "lib/notes"],
  },
};

async function withToolchain(layout: Layout, wanted?: (home: string) => Wanted): Promise<Opened & { home: string }> {
  const decoys = [...PRIVATE, ...(layout.secrets ?? [])].map((path) => [path, DECOY]);
  const home = plant({ ...layout.files, ...Object.fromEntries(decoys) });
  for (const [link, target] of Object.entries(layout.links ?? {})) {
    mkdirSync(dirname(join(home, link)), { recursive: true });
    symlinkSync(target, join(home, link));
  }
  vi.stubEnv("HOME", home);
  vi.stubEnv("RUSTUP_HOME", undefined);
  vi.stubEnv("PATH", `${join(home, layout.path)}:${home}:${process.env.PATH}`);
  return { ...(await opened(wanted?.(home))), home };
}

test.each(Object.entries(LAYOUTS))("%s works, read-only and without the secrets beside it", async (_, layout) => {
  const { sh, home } = await withToolchain(layout);
  expect(await sh("tool")).toEqual({ status: 0, output: "works\n" });
  expect((await sh(`grep -Rls ${DECOY} ${home}; touch "$(command -v tool)" 2>/dev/null && echo writable`)).output).toBe(
    "",
  );
});

test("a hidden folder stays hidden though it is on PATH, unless a part of it is granted", async () => {
  const layout = { path: "work/bin", files: { "work/bin/tool": runs("echo works"), "work/data/set": "granted\n" } };
  const { sh, home } = await withToolchain(layout, (at) => ({ hidden: [`${at}/work`], read: ["~/work/data"] }));
  expect((await sh(`ls ${home}/work; cat ${home}/work/data/set`)).output).toBe("data\ngranted\n");
});

test("a socket in a folder on PATH is covered", async () => {
  const folder = plant({ tool: runs("echo works") });
  const server = createServer().listen(join(folder, "agent.sock"));
  atCleanUp(() => server.close());
  await once(server, "listening");
  vi.stubEnv("PATH", `${folder}:${process.env.PATH}`);
  const { sh } = await opened();
  expect(await sh(`tool; test -S ${folder}/agent.sock`)).toEqual({ status: 1, output: "works\n" });
});

test("the host's accounts and keys are not there, even for root", async () => {
  const { sh } = await opened();
  const { output } = await sh(
    "ls -d /etc/shadow /etc/ssh /etc/ssl/private /etc/npmrc /var/run /sys 2>/dev/null; whoami",
  );
  expect(output).toBe("cascade\n");
});

test("the certificates that the host trusts are passed on", async () => {
  const folder = plant({ "ca.pem": "authority\n", "ca.key": DECOY });
  vi.stubEnv("NODE_EXTRA_CA_CERTS", join(folder, "ca.pem"));
  const { sh } = await opened();
  expect((await sh(`cat "$NODE_EXTRA_CA_CERTS"; ls ${folder}`)).output).toBe("authority\nca.pem\n");
});
