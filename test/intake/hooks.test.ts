import { expect, test } from "vitest";
import { event, issue, REPO } from "../support/github/payloads.ts";
import { listening, SECRET, signed } from "../support/hooks.ts";
import { eventually, workspace } from "../support/index.ts";
import { sentryAlert } from "./desk.ts";

const secret_env = "HOOK_SECRET";
const intake = {
  github: { secret_env, repos: { [REPO]: "." } },
  sentry: { secret_env: "NOT_SET" },
  slack: { secret_env, users: ["U1"] },
  generic: { secret_env },
};
const labeled = event("labeled", { issue: issue() });

function fromSlack(body: string, age = 0): [string, string, Record<string, string>] {
  const stamp = String(Math.floor(Date.now() / 1000) - age);
  return [
    "slack",
    body,
    { "x-slack-request-timestamp": stamp, "x-slack-signature": `v0=${signed(`v0:${stamp}:${body}`)}` },
  ];
}

test("bad deliveries are refused and logged, and good ones outlive a kill", async () => {
  const project = workspace({ settings: { intake } });
  const { deliver, post, printed, kill } = await listening(project);
  const statuses = [
    await deliver("github", "issues", labeled, "another secret"),
    await post("github", "", {}),
    await deliver("sentry", "event_alert", sentryAlert(), ""),
    await post("generic", "{}", { authorization: "Bearer guess" }),
    await post(...fromSlack("{}", 301)),
    await deliver("github", "issues", "{cut"),
    await deliver("github", "issues", event("labeled", { issue: null })),
    await post("mail", "{}", {}),
    await post("slack", "ssl_check=1&command=%2Fcascade&user_id=U1&text=Unsigned&trigger_id=8", {}),
    await post(...fromSlack('{"event":{"type":"app_mention","text":"From no user","channel":"C1","ts":"1"}}')),
    await deliver("github", "star", { action: "created" }),
    await deliver("github", "issues", `payload=${encodeURIComponent(JSON.stringify(labeled))}`),
    await post("generic", '{"title":"Renew the domain"}', { authorization: `Bearer ${SECRET}` }),
  ].map(({ status }) => status);
  expect(statuses).toEqual([401, 401, 401, 401, 401, 400, 400, 404, 200, 200, 200, 202, 202]);

  const mention = (user: string) =>
    JSON.stringify({
      event: { type: "app_mention", user, text: "<@U0> mend a &lt; b", channel: "C1", ts: `1.${user}` },
    });
  const answers = [];
  for (const body of [
    '{"type":"url_verification","challenge":"abc"}',
    "command=%2Fcascade&user_id=U1&text=Add+a+test&trigger_id=9",
    mention("U1"),
    mention("U1"),
    mention("U2"),
  ]) {
    answers.push(await (await post(...fromSlack(body))).json());
  }
  expect(answers).toMatchObject([
    { challenge: "abc" },
    { text: expect.stringContaining("Taken") },
    { task: expect.any(String) },
    answers[2],
    { dropped: "U2 is not under intake.slack.users" },
  ]);
  expect((await deliver("github", "issues", "x".repeat(6 * 2 ** 20))).status).toBe(413);
  await kill("SIGKILL");
  expect(printed.stdout).toMatch(/NOT_SET is not set[\s\S]*star events make no work/);

  await listening(project);
  await eventually(() => project.tracked("tasks/inbox").length >= 4);
  const { tasks } = await project.json<{ tasks: { title: string; tier: string }[] }>(["list"]);
  expect(tasks.map(({ title, tier }) => `${tier} ${title}`).sort()).toEqual([
    "secondary Issue #7: 1900 is taken for a leap year",
    "secondary Request: Renew the domain",
    "secondary Slack: Add a test",
    "secondary Slack: mend a < b",
  ]);
});

test("ingest does the same from a file, and says what is wrong with one", async () => {
  const project = workspace({ settings: { intake: { github: intake.github } } });
  const ingest = (source: string, input: string) => project.cascade(["ingest", source, "-", "--json"], { input });
  expect(JSON.parse((await ingest("github", JSON.stringify(labeled))).stdout)).toMatchObject({ result: "created" });
  expect(await ingest("github", "{")).toMatchObject({ status: 2, stderr: "The payload is not JSON.\n" });
  expect(await ingest("sentry", "{}")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no intake.sentry"),
  });
});

test("doctor names what would keep events or pull requests from working", async () => {
  const github = { repos: { [REPO]: "." }, sweep: true, poll: "5m" };
  const project = workspace({ settings: { land: "pr", intake: { github, sentry: { project: "shop" } } } });
  const { status, stdout } = await project.cascade(["doctor"]);
  expect(status).toBe(1);
  for (const said of ['"shop"', "by its URL", "GITHUB_TOKEN is not set", 'no remote "origin"'])
    expect(stdout).toContain(said);
});
