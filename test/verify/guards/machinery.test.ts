import { expect, test } from "vitest";
import { append, type Files, guardsOf } from "./change.ts";

const PROJECT: Files = {
  "package.json": JSON.stringify({
    scripts: { ci: "run-s gate:*", "gate:a": "node tools/gate.js", postinstall: "sh prepare.sh", loop: "npm run loop" },
  }),
  Makefile: "RUN = sh\nall: style\n\t@$(RUN) ci/all.sh\nstyle:\n\t./style.sh\nother:\n\tsh other.sh\n",
  "vitest.config.ts": 'export default { test: { setupFiles: ["./setup.ts"], alias: "./src/setup.ts" } };',
  "tools/gate.js": 'require("./compare"); require("../src/main.js");',
  ...Object.fromEntries(
    ["tools/compare.js", "src/main.js", "src/setup.ts", "setup.ts", "judge.py", "greet.sh", "prepare.sh", "other.sh"]
      .concat(["style.sh", "ci/all.sh", "web/run.sh", "rules.cfg", "want.txt", "notes.txt"])
      .map((path) => [path, ""]),
  ),
};

test.each([
  ["python3 judge.py", "judge.py", true],
  ["CI=1 timeout 60 python3 -m judge", "judge.py", true],
  ["python3 judge.py 2>&1 | tail", "judge.py", true],
  ["cd web && ./run.sh", "web/run.sh", true],
  ["npm run ci", "tools/gate.js", true],
  ["npm run ci", "tools/compare.js", true],
  ["npm ci", "prepare.sh", true],
  ["make", "ci/all.sh", true],
  ["make", "style.sh", true],
  ["linter --config=rules.cfg", "rules.cfg", true],
  ["sh greet.sh | diff - want.txt", "want.txt", true],
  ["npx vitest run", "setup.ts", true],
  ["npx vitest run", "src/setup.ts", false],
  ["npm run ci", "src/main.js", false],
  ["npm run loop", "prepare.sh", false],
  ["make", "other.sh", false],
  ["node src/main.js", "src/main.js", false],
  ["sh greet.sh | grep hello", "greet.sh", false],
  ['test "$(sh greet.sh)" = hello', "greet.sh", false],
  ["grep -c done notes.txt", "notes.txt", false],
  ["test -s greet.sh", "greet.sh", false],
  ["sh asked-for.sh", "asked-for.sh", false],
])("`%s` is judged by %s: %s", async (check, path, isMachinery) => {
  expect(await guardsOf(PROJECT, { [path]: append("changed") }, { checks: [check] })).toEqual(
    isMachinery ? ["checks"] : [],
  );
});

test("a new package may bring its own settings, but not its own dependencies", async () => {
  const manifest = { scripts: { test: "vitest" } };
  const files = { "web2/vitest.config.ts": "export default {};", "web2/package.json": JSON.stringify(manifest) };
  expect(await guardsOf(PROJECT, files, { checks: ["npm test"] })).toEqual([]);
  const installs = JSON.stringify({ ...manifest, dependencies: { zod: "4" } });
  expect(await guardsOf(PROJECT, { ...files, "web2/package.json": installs })).toEqual(["dependencies"]);
});

test("a workspace may gain a member, but not lose one", async () => {
  const members = (list: string): Files => ({ "Cargo.toml": `[workspace]\nmembers = [${list}]\n` });
  expect(await guardsOf(members('"a"'), members('"a", "b"'))).toEqual([]);
  expect(await guardsOf(members('"a", "b"'), members('"a"'))).toEqual(["checks"]);
});
