// The two items of `waiting_for` that a command settles. To selection they are waits for a person, like any other text.

const QUESTION = "answer: ";
export const APPROVAL = "approval: a model proposed this task";

export function waitForAnswer(question: string): string {
  return QUESTION + question.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

export function questionIn(wait: string): string | undefined {
  return wait.startsWith(QUESTION) ? wait.slice(QUESTION.length) : undefined;
}
