#!/usr/bin/env node
import { format, toMinorUnits } from "./src/money.js";
import { split } from "./src/split.js";

const [amount, currency, people] = process.argv.slice(2);
try {
  for (const share of split(toMinorUnits(amount, currency), Number(people))) console.log(format(share, currency));
} catch (error) {
  console.error(`${error.message}\nUsage: cli.js AMOUNT CURRENCY PEOPLE`);
  process.exitCode = 1;
}
