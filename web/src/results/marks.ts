// A broker's colour and marker, as in the figures of `simrun plot`. results.css has the colours of each theme.

const shapes = [
  { corners: 16, radius: 4, turn: 0 },
  { corners: 4, radius: 5, turn: 45 },
  { corners: 3, radius: 5.6, turn: 90 },
  { corners: 4, radius: 5.2, turn: 0 },
  { corners: 3, radius: 5.6, turn: 270 },
] as const;

const markers = 9; // each shape filled, then the first four open

export const colorVariable = (index: number): string => `--broker-${index % 8}`;

export const isOpenMarker = (index: number): boolean => index % markers >= shapes.length;

/** Returns an SVG path around the origin, in pixels. */
export function markerPath(index: number): string {
  const { corners, radius, turn } = shapes[(index % markers) % shapes.length] ?? shapes[0];
  const points = Array.from({ length: corners }, (_, i) => {
    const angle = ((turn + (360 * i) / corners) * Math.PI) / 180;
    return `${(radius * Math.cos(angle)).toFixed(2)} ${(-radius * Math.sin(angle)).toFixed(2)}`;
  });
  return `M${points.join("L")}Z`;
}
