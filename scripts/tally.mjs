// Adds up vitest's JSON reports into the last line of a CI run. Each further argument is a step that failed.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const [folder, ...failedSteps] = process.argv.slice(2);
const reports = readdirSync(folder).map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
const sum = (count) => reports.reduce((total, report) => total + report[count], 0);

// A step can fail with no failed test: a lint error, or a test file that does not load.
const failed = Math.max(sum("numFailedTests"), failedSteps.length);
if (failedSteps.length > 0) console.log(`Failed: ${failedSteps.join(", ")}`);
if (sum("numPendingTests") > 0) console.log(`Skipped: ${sum("numPendingTests")}`);
console.log(`${sum("numPassedTests")} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
