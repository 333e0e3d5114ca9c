import type { VNode } from "preact";
import { formatCost } from "../../../session/usage.ts";
import type { Reply } from "../../protocol/routes.ts";
import { linkTo } from "../state/place.ts";
import { dayName, whenOf } from "../text/days.ts";
import { Badge, Verdict } from "./badge.tsx";
import { Inline } from "./markdown.tsx";

type Line = Reply<"GET /api/journal">["entries"][number];

/** Entries under their days, in the order given. */
export function Entries({ entries }: { entries: readonly Line[] }): VNode {
  const days = [...new Set(entries.map(({ id }) => whenOf(id).day))];
  return (
    <>
      {days.map((day) => (
        <section key={day}>
          <h2>{dayName(day)}</h2>
          <ul class="card rows">
            {entries
              .filter(({ id }) => id.startsWith(day))
              .map((entry) => (
                <Row key={entry.id} entry={entry} />
              ))}
          </ul>
        </section>
      ))}
    </>
  );
}

function Row({ entry: { id, kind, title, cause, ended, verdict } }: { entry: Line }): VNode {
  return (
    <li>
      <time dateTime={ended}>{whenOf(id).time}</time>
      <div class="grow">
        <a href={linkTo("journal", id)}>{title}</a>
        <p class="muted small brief">
          <Inline text={cause} />
        </p>
      </div>
      <span class="end">
        {verdict?.usage.cost ? <span class="muted small">{formatCost(verdict.usage.cost)}</span> : null}
        {verdict ? <Verdict of={verdict} /> : <Badge>{kind}</Badge>}
      </span>
    </li>
  );
}
