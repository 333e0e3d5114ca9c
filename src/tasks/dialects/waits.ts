import { addItem, type Editable, removeItem, setValue } from "../syntax/edit.ts";
import { splice } from "../syntax/encoding.ts";
import { type Entry, itemsOf, type Node, plainValue } from "../syntax/node.ts";
import type { TaskEdit } from "../task.ts";
import { keyNamed, saysNone } from "../vocabulary.ts";
import { waitText } from "./gptme.ts";

interface WrittenWait {
  entry: Entry;
  item: Node;
  text: string;
}

export function waitEntries(file: Editable): Entry[] {
  return file.block?.map.entries.filter(({ key }) => keyNamed(key) === "waiting_for") ?? [];
}

function waitsIn(file: Editable): WrittenWait[] {
  return waitEntries(file).flatMap((entry) =>
    itemsOf(entry.value).map((item) => ({ entry, item, text: waitText(plainValue(item)) })),
  );
}

/** Clears and adds items of `waiting_for`. The file is opened afresh after each splice, since offsets move. */
export function editWaits(bytes: Buffer, edit: TaskEdit, open: (bytes: Buffer) => Editable): Buffer {
  const added = edit.waitFor?.trim();
  const isCleared = ({ text }: WrittenWait): boolean => text !== added && (edit.clear?.includes(text) ?? false);
  let file = open(bytes);
  for (let wait = waitsIn(file).find(isCleared); wait; wait = waitsIn(file).find(isCleared)) {
    file = open(splice(file.bytes, removeItem(file, wait.entry, wait.item)));
  }

  const kept = waitsIn(file).filter(({ text }) => !saysNone(text));
  if (!added || kept.some(({ text }) => text === added)) return file.bytes;
  const key = (kept[0]?.entry ?? waitEntries(file)[0])?.key ?? "waiting_for";
  return splice(file.bytes, kept.length > 0 ? addItem(file, key, added) : setValue(file, key, added));
}
