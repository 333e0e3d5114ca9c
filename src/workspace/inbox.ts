export type { Place } from "./inbox/dialects.ts";
export { enqueue } from "./inbox/queue.ts";
export { readInbox, rereadTask, taskFolders } from "./inbox/read.ts";
export { createTask, draftTask, editTask, renderTask, writeQueuedTask } from "./inbox/write.ts";
