// What no rule can tell of an addition to the tests, a run without it can.
import type { Edit } from "../edit.ts";
import type { Overlay } from "../guard.ts";
import type { TestDiff } from "./compare.ts";
import { differs, isComparedByLine } from "./data.ts";
import { intrudes, runsOnLoad } from "./intrusion.ts";
import { grafted, without } from "./splice.ts";
import { bindingsOnlyIn, type Unit } from "./units.ts";

interface Setting {
  checks: readonly string[];
  basePaths: readonly string[];
}

export function baseTestsOf(diff: TestDiff, edits: readonly Edit[], setting: Setting): Overlay {
  const isAskedFor = askedFor(diff, setting);
  const altered = edits.filter((edit) => edit.before && isAltered(edit, diff) && !isAskedFor(edit));
  const added = edits.filter((edit) => !edit.before && edit.role === "test" && !isAskedFor(edit));
  const hasOldTests = ({ language }: Edit): boolean => setting.basePaths.some((path) => language?.suiteFile.test(path));
  const intrusive = added.filter((edit) => hasOldTests(edit) && intrudes(edit, addedTo(edit, diff)));
  if (diff.followsRefactoring) return withoutAdditions(diff, altered, intrusive);
  if (altered.length === 0 && intrusive.length === 0) return new Map();

  // New test files go too, since they may need what the old ones have gained.
  return new Map([...altered, ...added].map((edit) => [edit.path, restored(edit)]));
}

function addedTo(edit: Edit, { added }: TestDiff): Unit[] {
  return added.filter((unit) => unit.edit === edit);
}

function restored(edit: Edit): Buffer | undefined {
  return edit.role === "production" && edit.after ? grafted(edit, edit.after, edit.before) : edit.before?.bytes;
}

function isAltered(edit: Edit, diff: TestDiff): boolean {
  if (isComparedByLine(edit)) return differs(edit);
  const own = diff.survivors.filter(({ old, now }) => old.edit === edit || now.edit === edit);
  // A source file that has gone cannot come back for the sake of its tests, and one that had none has none to restore.
  if (edit.role === "production" && (!edit.after || own.length === 0)) return false;
  return (
    own.some(({ old, now, inserted }) => inserted.length > 0 || old.edit !== now.edit) ||
    addedTo(edit, diff).length > 0 ||
    bindingsOnlyIn(edit, edit.after, edit.before).length > 0
  );
}

/** A check that names a new test, or searches a test file, would fail for want of what the task asked for. */
function askedFor(diff: TestDiff, { checks, basePaths }: Setting): (edit: Edit) => boolean {
  const wordsIn = (text: string): string[] =>
    (text.match(/[\w./-]+/g) ?? []).map((word) => word.replace(/^\.\/|\/\.*$/g, ""));
  const holds = (word: string, path: string): boolean => path === word || path.startsWith(`${word}/`);
  const words = checks.flatMap(wordsIn);
  const newWords = words.filter((word) => !basePaths.some((path) => holds(word, path)));
  const searched = checks.flatMap((check) => check.match(/\b(grep|rg|wc)\b[^|&;]*/g) ?? []).flatMap(wordsIn);
  const isNamed = ({ testName = "" }: Unit): boolean =>
    words.includes(testName) || (testName.includes(" ") && checks.some((check) => check.includes(testName)));

  return (edit) => {
    const stem = edit.path.replace(/.*\/|\.\w+$/g, "");
    const isNewAndNamed =
      !edit.before && newWords.some((word) => holds(word, edit.path) || (word === stem && stem !== "test"));
    return isNewAndNamed || searched.some((word) => holds(word, edit.path)) || addedTo(edit, diff).some(isNamed);
  };
}

/** When the base's own files would not load, the nearest thing is the new ones, less what could affect the old tests. */
function withoutAdditions(diff: TestDiff, altered: readonly Edit[], intrusive: readonly Edit[]): Overlay {
  const overlay = new Map<string, Buffer | undefined>();
  const homes = new Set(diff.survivors.map(({ now }) => now.edit));
  for (const edit of intrusive.filter((each) => !homes.has(each))) overlay.set(edit.path, undefined);
  for (const edit of altered.filter(isComparedByLine)) overlay.set(edit.path, edit.before?.bytes);
  for (const edit of homes) {
    const additions = [
      ...diff.survivors.filter(({ now }) => now.edit === edit).flatMap(({ inserted }) => inserted),
      ...addedTo(edit, diff)
        .filter(runsOnLoad)
        .map(({ node }) => node),
    ];
    if (edit.after && additions.length > 0) overlay.set(edit.path, Buffer.from(without(edit.after.text, additions)));
  }
  return overlay;
}
