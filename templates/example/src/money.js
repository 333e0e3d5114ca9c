import { readFileSync } from "node:fs";

const CURRENCIES = JSON.parse(readFileSync(new URL("currencies.json", import.meta.url), "utf8"));

function currencyOf(code) {
  if (!Object.hasOwn(CURRENCIES, code)) throw new Error(`Unknown currency: ${code}`);
  return CURRENCIES[code];
}

export function toMinorUnits(amount, code) {
  if (!/^\d+(\.\d+)?$/.test(amount)) throw new Error(`Not an amount: ${amount}`);
  return Math.round(Number(amount) * 10 ** currencyOf(code).decimals);
}

export function format(minorUnits, code) {
  const { symbol, decimals } = currencyOf(code);
  return symbol + (minorUnits / 10 ** decimals).toFixed(decimals);
}
