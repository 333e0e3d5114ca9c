import { existsSync } from "node:fs";
import { isAbsolute, join, normalize } from "node:path";
import { backlogDialect } from "../../tasks/dialects/backlog.ts";
import { backlogConfig, setting } from "../../tasks/dialects/backlog-config.ts";
import type { Dialect } from "../../tasks/dialects/dialect.ts";
import { nativeDialect } from "../../tasks/dialects/native.ts";
import { asText } from "../../tasks/fields.ts";
import { readSettingsText } from "../../tasks/front-matter.ts";
import type { Problem } from "../../tasks/task.ts";
import { readFile } from "./scan.ts";

export interface Place {
  root: string;
  timezone: string | undefined;
}

export const BACKLOG_ROOT_CONFIG = "backlog.config.yml";
export const BACKLOG_FOLDERS = ["backlog", ".backlog"];

export interface Dialects {
  native: Dialect;
  backlog?: Dialect;
  /** The Backlog.md configuration in use, or where one would be. */
  config?: string;
  problems: Problem[];
}

/** A Backlog.md project whose configuration cannot be read is not read at all: its statuses could mean anything. */
export function findDialects({ root, timezone }: Place): Dialects {
  const native = nativeDialect(timezone);
  const isThere = (path: string): boolean => existsSync(join(root, path));
  const usual = BACKLOG_FOLDERS.find((folder) => isThere(`${folder}/tasks`) || isThere(`${folder}/config.yml`));
  const config = [BACKLOG_ROOT_CONFIG, ...(usual ? [`${usual}/config.yml`, `${usual}/config.yaml`] : [])].find(isThere);

  const bytes = config ? readFile(root, config) : Buffer.alloc(0);
  const settings = "problem" in bytes ? bytes : readSettingsText(bytes);
  if ("problem" in settings) return { native, config, problems: [{ path: config ?? "", ...settings.problem }] };

  const named = config === BACKLOG_ROOT_CONFIG ? asText(setting(settings.value, "backlog_directory")) : "";
  const folder = named ? normalize(named.replaceAll("\\", "/")).replace(/\/$/, "") : usual;
  if (folder === undefined) return { native, config, problems: [] };
  if (isAbsolute(folder) || /^(?:\.\.?|tasks)(?:\/|$)/.test(folder)) {
    const message = "backlog_directory must be a folder of its own inside the workspace. Correct it.";
    return {
      native,
      config,
      problems: [{ path: BACKLOG_ROOT_CONFIG, line: settings.lineOf(["backlog_directory"]), message }],
    };
  }
  const backlog = backlogDialect(backlogConfig(folder, settings.value));
  return { native, backlog, config: config ?? `${folder}/config.yml`, problems: [] };
}

export function dialectOf(place: Place, path: string): Dialect | undefined {
  const { native, backlog } = findDialects(place);
  return [native, backlog].find((dialect) => dialect?.folders.some((folder) => path.startsWith(`${folder}/`)));
}
