// One made-up inbox in two dialects: half of it done, a tenth under way or waiting, a fifth with a requirement.
const PRIORITIES = ["high", "medium", "low"];
const BODY = "Totals are a cent short when an order mixes tax rates. Round each line, then the sum.\n".repeat(6);

function facts(number) {
  const stage = number % 2 ? "done" : number % 20 === 0 ? "active" : number % 20 === 10 ? "waiting" : "todo";
  return {
    stage,
    title: `Mend part ${number} of the shop`,
    priority: PRIORITIES[number % 3],
    created: new Date(Date.UTC(2026, 0, 1 + ((number * 7919) % 300))).toISOString().slice(0, 10),
    requires: number % 5 === 4 ? number - 1 - (number % 3) : undefined,
  };
}

export function gptmeTask(number) {
  const { stage, title, priority, created, requires } = facts(number);
  const keys = [`state: ${stage}`, `created: ${created}`, `priority: ${priority}`, "tags: [shop, money]"];
  if (requires) keys.push(`requires: [part-${requires}]`);
  if (stage === "waiting") keys.push("waiting_for: a reply from accounts");
  return [`tasks/part-${number}.md`, `---\n${keys.join("\n")}\n---\n# ${title}\n\n${BODY}`];
}

export function backlogTask(number) {
  const { stage, title, priority, created, requires } = facts(number);
  const keys = [
    `id: TASK-${number}`,
    `title: ${title}`,
    `status: ${{ done: "Done", todo: "To Do" }[stage] ?? "In Progress"}`,
    "assignee: []",
    `created_date: '${created}'`,
    "labels:\n  - shop\n  - money",
    `dependencies:${requires ? `\n  - TASK-${requires}` : " []"}`,
    `priority: ${priority}`,
  ];
  return [
    `backlog/tasks/task-${number} - ${title.replaceAll(" ", "-")}.md`,
    `---\n${keys.join("\n")}\n---\n\n## Description\n\n${BODY}`,
  ];
}

/** A copy of a real entry, about another task on another day. */
export function journalEntry(number, model) {
  const day = new Date(Date.UTC(2025, 0, 1 + Math.floor(number / 30))).toISOString().slice(0, 10);
  const text = model.replace(/^task: .*/m, `task: part-${number}`).replace(/\d{4}-\d\d-\d\d/g, day);
  return [`journal/${day}/${String(number).padStart(6, "0")}-copy-part-${number}.md`, text];
}
