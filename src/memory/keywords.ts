const WORD_PART = /[\p{L}\p{N}_]*/uy;

/** Whether `keyword` occurs in `lowered`, a text in lower case. A `*` stands for any part of a word, or none. */
export function hasKeyword(lowered: string, keyword: string): boolean {
  const [first, ...rest] = keyword.trim().toLowerCase().split("*").filter(Boolean);
  if (first === undefined) return false;
  // All the places where the keyword so far can end are carried along at once, so nothing is ever tried twice.
  let ends = startsOf(lowered, first).map((start) => start + first.length);
  for (const part of rest) {
    if (ends.length === 0) return false;
    ends = withinWordOf(lowered, ends, startsOf(lowered, part)).map((start) => start + part.length);
  }
  return ends.length > 0;
}

function startsOf(text: string, part: string): number[] {
  const starts: number[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) starts.push(at);
  return starts;
}

/** The `starts` that only word characters part from one of the `ends` before them. Both lists ascend. */
function withinWordOf(text: string, ends: readonly number[], starts: readonly number[]): number[] {
  let next = 0;
  let reach = -1;
  return starts.filter((start) => {
    for (let end = ends[next]; end !== undefined && end <= start; end = ends[++next]) {
      if (end <= reach) continue;
      WORD_PART.lastIndex = end;
      reach = end + (WORD_PART.exec(text)?.[0].length ?? 0);
    }
    return start <= reach;
  });
}
