// GitHub's objects, with the fields that matter here. Each takes what differs from the usual.
export const REPO = "acme/calendar";
export const SHA = "a".repeat(40);

type Fields = Record<string, unknown>;

const NOON = "2026-03-02T12:00:00Z";
const written = { user: { login: "maintainer", type: "User" }, author_association: "MEMBER" };

export const STRANGER = { user: { login: "passer-by", type: "User" }, author_association: "NONE" };

export const repository = { full_name: REPO, default_branch: "main" };

/** A time on the same day, so that events can be put in order. */
export const minute = (count: number): string =>
  new Date(Date.parse(NOON) + count * 60_000).toISOString().replace(".000", "");

export const event = (action: string, fields: Fields): Fields => ({ action, repository, ...fields });

export const issue = (fields: Fields = {}): Fields => ({
  ...written,
  number: 7,
  title: "1900 is taken for a leap year",
  body: "See src/leap.js.",
  state: "open",
  labels: [{ name: "cascade" }],
  assignees: [],
  html_url: `https://github.example/${REPO}/issues/${fields.number ?? 7}`,
  updated_at: NOON,
  ...fields,
});

export const comment = (id: number, body: string, fields: Fields = {}): Fields => ({
  ...written,
  id,
  body,
  updated_at: NOON,
  ...fields,
});

export const run = (fields: Fields = {}): Fields => ({
  id: 300,
  workflow_id: 30,
  name: "Tests",
  path: ".github/workflows/tests.yml",
  event: "push",
  conclusion: "failure",
  html_url: `https://github.example/${REPO}/actions/runs/300`,
  created_at: NOON,
  updated_at: NOON,
  head_branch: "main",
  head_sha: SHA,
  head_repository: repository,
  ...fields,
});

export const pull = (ref: string, sha: string, fields: Fields = {}): Fields => ({
  ...written,
  number: 12,
  title: "Tidy the calendar",
  body: "",
  state: "open",
  html_url: `https://github.example/${REPO}/pull/${fields.number ?? 12}`,
  updated_at: NOON,
  head: { ref, sha, repo: repository },
  base: { ref: "main", sha: SHA, repo: repository },
  ...fields,
});

export const alert = (fields: Fields = {}): Fields => ({
  number: 4,
  state: "open",
  html_url: `https://github.example/${REPO}/security/dependabot/4`,
  updated_at: NOON,
  dependency: { manifest_path: "package-lock.json" },
  security_advisory: { ghsa_id: "GHSA-2222-3333-4444", summary: "Slow on long input" },
  security_vulnerability: {
    package: { ecosystem: "npm", name: "days" },
    severity: "high",
    vulnerable_version_range: "< 2.0.0",
    first_patched_version: { identifier: "2.0.0" },
  },
  ...fields,
});
