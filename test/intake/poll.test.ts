import { expect, test } from "vitest";
import { MINUTE } from "../../src/tasks/duration.ts";
import { alert, comment, issue, minute, REPO, run } from "../support/github/payloads.ts";
import { LoopbackGitHub, TOKEN } from "../support/github/server.ts";
import { desk } from "./desk.ts";

async function polling(token = TOKEN) {
  const github = await LoopbackGitHub.start();
  const intake = { github: { repos: { [REPO]: "." }, poll: "5m", upgrades: true } };
  const opened = await desk(intake, { github: { api_url: github.url } }, { GITHUB_TOKEN: token });
  const later = (minutes: number): Promise<string> => {
    opened.time.now += minutes * MINUTE;
    github.requests.length = 0;
    return opened.route();
  };
  return { github, later, ...opened };
}

test("polling pages through what is new, and an unchanged list costs nothing", async () => {
  const { github, later, paths, project, text } = await polling();
  github.pageSize = 2;
  github.data.issues = [1, 2, 3].map((number) => issue({ number, labels: number === 2 ? [] : ["cascade"] }));
  github.data["issues/comments"] = [comment(9, "Also 2100.", { issue_url: `${github.url}/repos/${REPO}/issues/1` })];
  github.data["actions/runs"] = [run({ conclusion: "success", created_at: minute(1) }), run()];
  github.data["dependabot/alerts"] = [alert({ security_vulnerability: null }), alert()];
  await later(0);
  expect(paths().map((path) => path.replace(/^.*calendar-|-\w+\.md$/g, ""))).toEqual(["1", "3", "alert-4"]);
  expect(text()).toContain("> Also 2100.");

  await later(1);
  expect(github.requests).toEqual([]);
  await later(5);
  expect(github.requests.slice(1).map((request) => request.slice(-3))).toEqual(Array(5).fill("304"));

  github.data.issues = [issue({ number: 1, state: "closed", updated_at: minute(9) })];
  await later(5);
  expect(project.frontMatter(paths()[0] ?? "").state).toBe("cancelled");
  expect(github.objections).toEqual([]);
});

test("at the rate limit, nothing is asked until it lifts", async () => {
  const { github, later, time, paths } = await polling();
  const reset = String(Math.ceil((time.now + 20 * MINUTE) / 1000));
  const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset };
  github.data.issues = [issue()];
  github.interfere = () => ({ status: 403, body: { message: "API rate limit exceeded" }, headers });
  expect(await later(0)).toContain("rate limit is reached, and lifts in 20m");
  github.interfere = () => undefined;
  await later(10);
  expect(github.requests).toEqual([]);
  await later(11);
  expect(paths()).toHaveLength(1);
});

test.each([
  ["", "until GITHUB_TOKEN holds a token", 0],
  ["a-wrong-token", "401", 1],
])("with the token %j, polling says what is wrong", async (token, said, requests) => {
  const { github, later } = await polling(token);
  expect(await later(0)).toContain(said);
  expect(github.requests).toHaveLength(requests);
});
