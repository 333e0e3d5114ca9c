import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { SCREENSHOT_CAVEAT, withoutScreenshots } from "../../../workspace/journal/screenshots.ts";
import { useReading } from "../state/reading.ts";
import { Literal } from "./literal.tsx";
import { Loaded } from "./states.tsx";

/** `text` is the session's entry. Most have none, and are spared the request. */
export function Screenshots({ session, text }: { session: string; text: string }): VNode | null {
  return withoutScreenshots(text) === text ? null : <Gallery session={session} />;
}

function Gallery({ session }: { session: string }): VNode {
  return (
    <Loaded reading={useReading("GET /api/sessions/{session}/screenshots", { session })}>
      {({ screenshots }) => (
        <div class="stack screenshots">
          <p class="muted small">{`The model's screenshots. ${SCREENSHOT_CAVEAT}`}</p>
          {screenshots.map(({ path, caption, url, image }) => (
            <figure key={path}>
              <Picture image={image} label={`The page at ${url}`} />
              <figcaption>
                <Literal text={caption} />
              </figcaption>
            </figure>
          ))}
        </div>
      )}
    </Loaded>
  );
}

/** Drawn, since the content policy lets no image come from a string. One that cannot be read leaves only its caption. */
function Picture({ image, label }: { image: string; label: string }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const draw = (bitmap: ImageBitmap): void => {
      if (!canvas.current) return;
      Object.assign(canvas.current, { width: bitmap.width, height: bitmap.height });
      canvas.current.getContext("2d")?.drawImage(bitmap, 0, 0);
    };
    const bytes = Uint8Array.from(atob(image), (byte) => byte.charCodeAt(0));
    createImageBitmap(new Blob([bytes])).then(draw, () => undefined);
  }, [image]);
  return <canvas ref={canvas} role="img" aria-label={label} />;
}
