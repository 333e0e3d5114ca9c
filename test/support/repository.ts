import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Environment } from "./processes.ts";
import { scratchFolder } from "./scratch.ts";

/** Contents by path. `null` removes the file. */
export type Files = Record<string, string | Uint8Array | null>;

const AUTHOR = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];

/** A scratch folder, worked on with real git. Nothing of the developer's environment reaches it but PATH. */
export class Repository {
  readonly path: string;
  readonly home = scratchFolder();
  readonly env: Environment = {
    PATH: process.env.PATH,
    HOME: this.home,
    LANG: "C.UTF-8",
    TZ: "UTC",
    GIT_CONFIG_NOSYSTEM: "1",
  };

  constructor(path = scratchFolder()) {
    this.path = path;
  }

  /** Makes it a repository on `main`, with `files` as its first commit. */
  initialise(files: Files): this {
    this.git("init", "--quiet", "--initial-branch=main");
    this.commit(files, "First commit");
    return this;
  }

  /** Throws when git fails. */
  git(...args: string[]): string {
    const options = { cwd: this.path, env: this.env, encoding: "utf8", stdio: "pipe" } as const;
    return execFileSync("git", [...AUTHOR, ...args], options).trimEnd();
  }

  write(files: Files): void {
    for (const [name, content] of Object.entries(files)) {
      const file = join(this.path, name);
      if (content === null) {
        rmSync(file, { recursive: true });
      } else {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, content);
      }
    }
  }

  /** Writes `files`, commits everything, and returns the commit. */
  commit(files: Files = {}, message = "An edit by a person"): string {
    this.write(files);
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message", message);
    return this.commitOf("HEAD");
  }

  read(name: string): string {
    return readFileSync(join(this.path, name), "utf8");
  }

  exists(name: string): boolean {
    return existsSync(join(this.path, name));
  }

  commitOf(ref: string): string {
    return this.git("rev-parse", "--verify", ref);
  }

  /** Committed files, under `folder`. */
  tracked(folder = ".", ref = "HEAD"): string[] {
    return this.git("ls-tree", "-r", "-z", "--name-only", ref, folder).split("\0").filter(Boolean);
  }

  /** The branches that hold Cascade's results. */
  resultBranches(): string[] {
    return this.git("branch", "--list", "--format=%(refname:short)", "cascade/*").split("\n").filter(Boolean);
  }
}

export function repository(files: Files = {}): Repository {
  return new Repository().initialise(files);
}
