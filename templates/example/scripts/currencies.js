import { readFileSync, writeFileSync } from "node:fs";

const [, ...rows] = readFileSync("currencies.csv", "utf8").trim().split(/\r?\n/);
const currencies = {};
for (const row of rows) {
  const [code, symbol, decimals] = row.split(",");
  currencies[code] = { symbol, decimals: Number(decimals) };
}
writeFileSync("src/currencies.json", `${JSON.stringify(currencies, null, 2)}\n`);
