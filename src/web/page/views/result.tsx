import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Review } from "../client.ts";
import { Badge, Verdict } from "../parts/badge.tsx";
import { Button } from "../parts/controls.tsx";
import { Decision } from "../parts/decision.tsx";
import { Diff } from "../parts/diff.tsx";
import { Evidence } from "../parts/evidence.tsx";
import { Screenshots } from "../parts/screenshots.tsx";
import { Alert } from "../parts/states.tsx";
import { linkTo } from "../state/place.ts";

export function Result({ latest }: { latest: Review }): VNode {
  // A newer result never takes the place of one that is being read, or the next click would approve it unseen.
  const [seen, setSeen] = useState(latest);
  const commit = seen.result?.commit ?? null;
  const isStale = commit !== (latest.result?.commit ?? null);
  const { task, title, result } = isStale ? seen : latest;

  return (
    <article class="card">
      <header>
        <h3>
          <a href={linkTo("cascade", task)}>{title}</a>
        </h3>
        {result ? <Verdict of={result} /> : <Badge>no evidence</Badge>}
      </header>
      {isStale && (
        <Alert tone="warn">
          This task has a newer result than the one below. <Button onClick={() => setSeen(latest)}>Show it</Button>
        </Alert>
      )}
      {result ? (
        <div class="beside">
          <div class="stack evidence">
            <Evidence of={result} />
            <Screenshots key={result.session} session={result.session} text={result.text} />
          </div>
          {result.diff === null ? (
            <Alert tone="warn">{`The commit is not in this clone. Fetch ${result.branch} to see it.`}</Alert>
          ) : (
            <Diff key={commit} patch={result.diff} />
          )}
          <div class="stack deciding">
            <Decision seen={{ task, commit }} verb="Approve and merge" />
            <p class="muted small">
              <code>{commit?.slice(0, 7)}</code> into <code>{result.into}</code> ·{" "}
              <a href={linkTo("journal", result.session)}>Journal and replay</a>
            </p>
          </div>
        </div>
      ) : (
        <>
          <p>This was put in review by hand, so Cascade has nothing to merge.</p>
          <Decision seen={{ task, commit }} verb="Mark it done" />
        </>
      )}
    </article>
  );
}
