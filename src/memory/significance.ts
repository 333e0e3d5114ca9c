// Whether a difference in counts is more than chance. Both tests are exact, so they hold for the smallest samples.

export interface Tally {
  sessions: number;
  verified: number;
}

/** Fisher's test, two-sided: how likely tallies this far apart are, when both groups are verified as often. */
export function chanceOfGap(one: Tally, other: Tally): number {
  const verified = one.verified + other.verified;
  const all = logChoose(one.sessions + other.sessions, verified);
  const chances = upTo(one.sessions).map((count) =>
    Math.exp(logChoose(one.sessions, count) + logChoose(other.sessions, verified - count) - all),
  );
  return asRareAs(one.verified, chances);
}

/** The sign test, two-sided: how likely a split this uneven is, when each side wins as often. */
export function chanceOfSplit(wins: number, losses: number): number {
  const trials = wins + losses;
  const chances = upTo(trials).map((count) => Math.exp(logChoose(trials, count) - trials * Math.LN2));
  return asRareAs(wins, chances);
}

function asRareAs(seen: number, chances: readonly number[]): number {
  const threshold = (chances[seen] ?? 0) * (1 + 1e-9);
  const total = chances.filter((chance) => chance <= threshold).reduce((sum, chance) => sum + chance, 0);
  return Math.min(total, 1);
}

function upTo(last: number): number[] {
  return Array.from({ length: last + 1 }, (_, count) => count);
}

function logChoose(total: number, chosen: number): number {
  if (chosen < 0 || chosen > total) return Number.NEGATIVE_INFINITY;
  let sum = 0;
  for (let step = 1; step <= Math.min(chosen, total - chosen); step++) sum += Math.log((total - step + 1) / step);
  return sum;
}
