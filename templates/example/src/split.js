/** Splits `total`, a whole number of cents, into one share for each person. */
export function split(total, people) {
  if (!Number.isInteger(people) || people < 1) throw new Error("A bill needs at least one person.");
  const share = Math.floor(total / people);
  return Array.from({ length: people }, () => share);
}
