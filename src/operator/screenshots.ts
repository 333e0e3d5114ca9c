// Screenshots that the model attached. They lie beside the session's journal entry, and are committed with it.
import { basename, join } from "node:path";
import { writeAtomically } from "../workspace/files.ts";
import { entryPath } from "../workspace/journal/names.ts";
import type { Session } from "./session.ts";

interface Screenshot {
  path: string;
  caption: string;
  url: string;
  image: string;
}

/** Gives their paths in the workspace. */
export function writeScreenshots(session: Session): string[] {
  return screenshotsOf(session).map(({ path, image }) => {
    writeAtomically(join(session.workspace.root, path), Buffer.from(image, "base64"));
    return path;
  });
}

/** The entry's section on them, if there are any. */
export function screenshotsText(session: Session): string {
  const plain = (text: string): string => text.replace(/[\\`*_[\]<>]/g, "\\$&");
  const shown = screenshotsOf(session).map(
    ({ path, caption, url }) => `![${plain(caption)}](${basename(path)})\n${plain(url)}`,
  );
  const heading = "## The model's screenshots\n\nTaken as it worked, and so not always of the commit that was checked.";
  return shown.length > 0 ? [heading, ...shown].join("\n\n") : "";
}

function screenshotsOf({ id, log, started }: Session): Screenshot[] {
  const stem = entryPath(id, started.task.id).replace(/\.md$/, "");
  return log
    .all("tool.completed")
    .flatMap(({ memo, image }) => (memo?.kind === "screenshot" && image ? [{ ...memo, image }] : []))
    .map((attached, at) => ({ ...attached, path: `${stem}-${at + 1}.jpg` }));
}
