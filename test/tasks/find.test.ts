import { expect, test } from "vitest";
import { findTasks } from "../../src/tasks/find.ts";
import { task } from "./fixtures.ts";

const tasks = [
  ...["web/login", "api/login", "web/signup", "round", "round-totals", "Café", "1.10", "1.1"].map((id) => task(id)),
  ...["BACK-2", "BACK-2.1", "BACK-31"].map((id) =>
    task(id, { dialect: "backlog", path: `backlog/tasks/${id} - Title.md` }),
  ),
];

test.each<[string, string[]]>([
  ["round", ["round"]],
  ["ROUND.md", ["round"]],
  ["./tasks/web/login.md", ["web/login"]],
  ["tasks\\web\\login.md", ["web/login"]],
  ["[[signup]]", ["web/signup"]],
  ["cafe\u0301", ["Café"]],
  ["1.10", ["1.10"]],
  ["login", ["web/login", "api/login"]],
  ["round-", ["round-totals"]],
  ["sign", ["web/signup"]],
  ["totals", ["round-totals"]],
  ["back-002", ["BACK-2"]],
  ["2", ["BACK-2"]],
  ["task-2.01", ["BACK-2.1"]],
  ["BACK-3", []],
  ["", []],
])("%j finds %j", (ref, ids) => expect(findTasks(tasks, ref).map(({ id }) => id)).toEqual(ids));
