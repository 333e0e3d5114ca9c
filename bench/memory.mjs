// What reaches the model, read off the wire of a scripted server; and a search, beside a start of Node in the same run.
//
//   npm run bench -- memory
//
// A token is taken as four characters of the request's JSON. It exits 1 when a figure misses its target.
import { journalEntry } from "./data/inbox.mjs";
import { kit } from "./data/kit.mjs";
import { time } from "./data/time.mjs";

const LESSON_CAP = 12_000;
const CONTEXT = 80_000;
const ROOMY = { limits: { steps: 300, tokens: 1e8, cost: 1000, daily_cost: 1000 } };
const SEARCHES = 11;

const { BUG_TASK, bash, COMMAND, cleanUp, FIX, finish, markdown, scriptedModel, workspace } = kit;

const sizeOf = (value) => JSON.stringify(value, withoutMarks).length;
const tokens = (characters) => Math.round(characters / 4);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function withoutMarks(key, value) {
  return key === "cache_control" ? undefined : value;
}

function report(what, figure, target, met) {
  console.log(`${what}: ${figure} (target: ${target})${met ? "" : "  MISSED"}`);
  if (!met) process.exitCode = 1;
}

/** A session of `steps` requests, in which each call but the last two prints `lines` lines of its own. */
async function session({ steps = 2, lines = 0, files }) {
  const project = workspace({ settings: ROOMY, tasks: { leap: BUG_TASK } });
  project.git("config", "gc.auto", "0");
  project.commit(files);
  const listing = (step) => bash(`seq -f "step ${step}, row %g of a listing that is read once" ${lines}`);
  const looks = Array.from({ length: steps - 2 }, (_, step) => listing(step));
  const model = await scriptedModel(...looks, bash(FIX), finish());
  const result = await project.run({ model });
  if (result.outcome !== "verified" || model.requests.length !== steps) throw new Error(result.output);
  return { project, entry: project.read(result.journal), requests: model.requests.map(({ body }) => body) };
}

/** The share of all input that is whole messages, unchanged, at the start of the request before. */
function repeatedShare(requests) {
  const parts = requests.map(({ tools, system, messages }) =>
    [tools, system, ...messages].map((part) => JSON.stringify(part, withoutMarks)),
  );
  const repeated = parts.slice(1).flatMap((own, before) => {
    const firstNew = own.findIndex((part, at) => part !== parts[before][at]);
    return own.slice(0, firstNew);
  });
  return repeated.join("").length / parts.flat().join("").length;
}

function crowd(entry) {
  const rule = "Work the case out by hand before you change the code, and keep the test. ".repeat(5);
  const lessons = Array.from({ length: 1000 }, (_, number) => [
    `lessons/rule-${number}.md`,
    markdown({ keywords: ["century", `topic-${number}`] }, `# Rule ${number}\n${rule}`),
  ]);
  return Object.fromEntries([...lessons, ...Array.from({ length: 10_000 }, (_, at) => journalEntry(at, entry))]);
}

/** In processor time, which other load disturbs least. */
async function searchInNodeStarts(project, query) {
  const cost = (...args) => time({ cwd: project.path, command: [process.execPath, ...args] }, project.env).cpu;
  const first = cost(COMMAND, "search", query);
  if ((await project.json(["search", query])).hits.length === 0) throw new Error(`Nothing matches ${query}.`);
  const pairs = Array.from({ length: SEARCHES }, () => [cost(COMMAND, "search", query), cost("-e", "0")]);
  const [searching, starting] = [0, 1].map((side) => Math.round(median(pairs.map((pair) => pair[side]))));
  const ratio = searching / starting;
  return { ratio, first, text: `${ratio.toFixed(1)} Node starts, ${searching} ms against ${starting}` };
}

try {
  const forty = await session({ steps: 40, lines: 30 });
  const bare = sizeOf(forty.requests[0]);
  report("first request, task and failing check included", `${tokens(bare)} tokens`, "under 2500", tokens(bare) < 2500);
  const share = repeatedShare(forty.requests);
  report("input of 40 steps that repeats a prefix", `${(share * 100).toFixed(1)}%`, "90% or more", share >= 0.9);

  const long = (await session({ steps: 200, lines: 120 })).requests;
  const peaks = [long.slice(0, 100), long.slice(100)].map((half) => tokens(Math.max(...half.map(sizeOf))));
  const resets = long.filter(({ messages }) => messages.length === 1).length - 1;
  const figure = `${peaks[0]} tokens in the first hundred, ${peaks[1]} in the second, ${resets} resets`;
  report("largest prompt of 200 steps", figure, `${CONTEXT} or less`, Math.max(...peaks) <= CONTEXT);

  const crowded = await session({ files: crowd(forty.entry) });
  const opening = ({ messages }) => messages[0].content[0].text.length;
  const sameRest = sizeOf({ ...crowded.requests[0], messages: 0 }) === sizeOf({ ...forty.requests[0], messages: 0 });
  const growth = opening(crowded.requests[0]) - opening(forty.requests[0]);
  const grown = `${tokens(sizeOf(crowded.requests[0]))} tokens, ${growth} characters more`;
  const what = "first request with 1,000 matching lessons and 10,000 entries";
  report(what, grown, `${LESSON_CAP} more at most`, sameRest && growth <= LESSON_CAP);

  const rare = await searchInNodeStarts(crowded.project, "4321 8765");
  report("search of 10,000 entries, for words that few have", rare.text, "10 or fewer", rare.ratio <= 10);
  const common = await searchInNodeStarts(crowded.project, "common year 1900");
  console.log(`the same, for three words that all have: ${common.text}`);
  console.log(`the first search, which builds the index: ${(rare.first / 1000).toFixed(1)} s`);
} finally {
  await cleanUp();
}
