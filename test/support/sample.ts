/** The sample's check. It is red until `FIX` has run, and costs one start of Node. */
export const CHECK = "node test.js";
export const FIX = "echo 'exports.isLeap = (year) => year % (year % 100 === 0 ? 400 : 4) === 0;' > src/leap.js";

/** A project with one bug: it takes every century for a leap year. */
export const PROJECT = {
  "README.md": "# Leap years\n",
  "src/leap.js": "exports.isLeap = (year) => year % 4 === 0;\n",
  "test.js": `const assert = require("node:assert");
const { isLeap } = require("./src/leap.js");

assert.strictEqual(isLeap(2024), true, "2024 is a leap year");
assert.strictEqual(isLeap(2000), true, "2000 is a leap year");
assert.strictEqual(isLeap(1900), false, "1900 is a common year");
`,
};

/** The same project, as `FIX` leaves it. */
export const GREEN_PROJECT = {
  ...PROJECT,
  "src/leap.js": "exports.isLeap = (year) => year % (year % 100 === 0 ? 400 : 4) === 0;\n",
};

/** Mends the bug that `init --example` leaves for a model. */
export const EXAMPLE_FIX = `mended=$(sed 's/() => share/(_, at) => share + Number(at < total % people)/' src/split.js)
echo "$mended" > src/split.js`;
