import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { codeSpans, PAGES, proseOf, textOf } from "./manual.ts";

const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("the README lists every page", () => {
  expect(PAGES.slice(1).filter((page) => !textOf("README.md").includes(`](${page})`))).toEqual([]);
});

test("every link leads to a file, and to a heading in it", () => {
  const broken = PAGES.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test.for(["docs/architecture.md", "docs/extending.md"])("the code that %s names is there", (page) => {
  const paths = codeSpans(proseOf(page)).filter((code) =>
    /^(?!cascade\/|refs\/)[a-z]+\/([\w./-]*(\/|\.ts))?$/.test(code),
  );
  expect(paths.length).toBeGreaterThan(10);
  expect(paths.filter((path) => !existsSync(path) && !existsSync(join("src", path)))).toEqual([]);
});
