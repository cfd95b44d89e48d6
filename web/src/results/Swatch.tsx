import { colorVariable, isOpenMarker, markerPath } from "./marks";

export function Swatch({ color }: { color: number | undefined }) {
  if (color === undefined) return null;
  const paint = `var(${colorVariable(color)})`;
  return (
    <svg class="marker" viewBox="-7 -7 14 14" aria-hidden="true">
      <path d={markerPath(color)} style={{ fill: isOpenMarker(color) ? "none" : paint, stroke: paint }} />
    </svg>
  );
}
