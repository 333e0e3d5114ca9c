// The review page on a large workspace, beside a small one and the command line, in the same run.
//
//   npm run bench -- page [SIZE]
//
// It exits 1 if a view draws more than a page of what there is. It needs Chromium, and /proc.
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";
import { gptmeTask, journalEntry } from "./data/inbox.mjs";
import { kit } from "./data/kit.mjs";
import { time } from "./data/time.mjs";

const SIZES = [100, Number(process.argv[2] ?? 10_000)];
const ROUNDS = 5;
const MOST_ELEMENTS = 1000;
const ROUTES = ["status", "reviews", "cascade", "journal", "trend", "search?words=part", "lessons"];
/** Each view, and what shows that it has been drawn. */
const VIEWS = { needs: ".diff", now: ".empty", cascade: ".rows", journal: ".bars", lessons: ".rows" };

/** `size` tasks and as many entries, with one real result to review. */
async function serve(size) {
  const tasks = { leap: { ...kit.BUG_TASK, run: kit.FIX } };
  const project = kit.workspace({ tasks, files: { "lessons/cents.md": "# Count whole cents\n" } });
  const entry = project.read((await project.run()).journal);
  const numbers = Array.from({ length: size - 1 }, (_, at) => at + 1);
  project.git("config", "gc.auto", "0");
  project.commit(Object.fromEntries(numbers.flatMap((number) => [gptmeTask(number), journalEntry(number, entry)])));

  const { child, printed } = project.start(["ui", "--port", "0", "--json"]);
  const { url, link } = JSON.parse(await kit.eventually(() => printed.stdout));
  const headers = { authorization: `Bearer ${project.read(".cascade/token").trim()}` };
  return { project, pid: child.pid, url, link, headers };
}

/** With that of the git commands that it has run. */
function cpuMilliseconds(pid) {
  const ticks = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 17);
  return ticks.reduce((sum, count) => sum + count * 10, 0);
}

async function measureRoute({ pid, url, headers }, route) {
  const rounds = [];
  for (let round = 0; round <= ROUNDS; round++) {
    const before = cpuMilliseconds(pid);
    const response = await fetch(`${url}/api/${route}`, { headers });
    const { byteLength } = await response.arrayBuffer();
    if (!response.ok) throw new Error(`${route} gave ${response.status}.`);
    rounds.push({ cpu: cpuMilliseconds(pid) - before, bytes: byteLength });
  }
  const [first, ...later] = rounds;
  return { first: first.cpu, cpu: later.reduce((sum, { cpu }) => sum + cpu, 0) / ROUNDS, bytes: first.bytes };
}

/** From a fresh load of the page. */
async function measureView(browser, { url, link }, view) {
  const page = await browser.newPage();
  await page.request.get(link);
  const start = performance.now();
  await page.goto(`${url}/#${view}`);
  await page.locator(VIEWS[view]).first().waitFor({ timeout: 120_000 });
  const measured = { wall: Math.round(performance.now() - start), elements: await page.locator("body *").count() };
  await page.close();
  return measured;
}

try {
  const [small, large] = [await serve(SIZES[0]), await serve(SIZES[1])];
  const routes = [];
  for (const route of ROUTES) routes.push([route, await measureRoute(small, route), await measureRoute(large, route)]);
  const command = { cwd: large.project.path, command: [process.execPath, kit.COMMAND, "list", "--json"] };
  const list = Math.min(...Array.from({ length: ROUNDS }, () => time(command, large.project.env).cpu));

  console.log(`Processor ms for a request. "cascade list --json" takes ${list.toFixed(0)} at ${SIZES[1]}.`);
  const routeRow = ([route, few, many]) => [
    route,
    {
      [`at ${SIZES[0]}`]: few.cpu,
      [`at ${SIZES[1]}`]: many.cpu,
      "to list": Number((many.cpu / list).toFixed(2)),
      "first time": many.first,
      kB: Math.ceil(many.bytes / 1000),
    },
  ];
  console.table(Object.fromEntries(routes.map(routeRow)));

  const executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium";
  const browser = await chromium.launch({ executablePath, env: small.project.env });
  kit.atCleanUp(() => browser.close());
  await measureView(browser, small, "now");
  const views = {};
  for (const view of Object.keys(VIEWS)) {
    const [few, many] = [await measureView(browser, small, view), await measureView(browser, large, view)];
    const ratio = Number((many.wall / few.wall).toFixed(1));
    views[view] = { [`at ${SIZES[0]}`]: few.wall, [`at ${SIZES[1]}`]: many.wall, ratio, elements: many.elements };
    if (many.elements > MOST_ELEMENTS) process.exitCode = 1;
  }
  console.log("Milliseconds on the clock until a view is drawn.");
  console.table(views);
} finally {
  await kit.cleanUp();
}
