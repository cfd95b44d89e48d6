import { useMemo, useRef } from "preact/hooks";
import { Empty, Loading } from "../ui/Notice";
import type { Diagram, Part } from "./api";
import type { usePreview } from "./usePreview";

function Drawing({ diagram: { width, height, caption, lines = [], boxes = [], labels = [] } }: { diagram: Diagram }) {
  return (
    <svg viewBox={`0 0 ${width} ${height}`} role="img" aria-label={caption}>
      {lines.map(({ from, to, width, tip }) => <line x1={from.x} y1={from.y} x2={to.x} y2={to.y} stroke-width={width}>{tip && <title>{tip}</title>}</line>)}
      {boxes.map(({ x, y, width, height, fill, tip }) => (
        <rect x={x - width / 2} y={y - height / 2} width={width} height={height} rx={2} fill={fill}>{tip && <title>{tip}</title>}</rect>
      ))}
      {labels.map(({ x, y, text, align, inside }) => (
        <text x={x} y={y + 4} text-anchor={["start", "middle", "end"][2 * align]} class={inside ? "inside" : undefined}>{text}</text>
      ))}
    </svg>
  );
}

/** Keeps the last drawing in view, dimmed, while the scenario has a mistake. */
export function DiagramCard({ part, preview }: { part: Part; preview: ReturnType<typeof usePreview> }) {
  const current = preview.error ? undefined : preview.value?.[part];
  const last = useRef(current);
  const diagram = (last.current = current ?? last.current);
  const drawing = useMemo(() => diagram && <Drawing diagram={diagram} />, [diagram]);
  const note = !current ? "as it last was valid" : (preview.value?.runs ?? 0) > 1 ? "of the first run" : "";
  if (!diagram) return <div class="card">{preview.loading ? <Loading /> : <Empty>The {part} is drawn once the scenario is valid.</Empty>}</div>;
  return (
    <figure class={`card diagram ${current ? "" : "outdated"}`} aria-label={diagram.title}>
      <h2>{diagram.title} <span class="quiet small">{note}</span></h2>
      <p class="small">{diagram.facts}</p>
      {drawing}
      <figcaption class="quiet small">{diagram.caption}</figcaption>
    </figure>
  );
}
