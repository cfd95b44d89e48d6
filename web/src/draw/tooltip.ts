// What lies under the pointer, in words.
import { reading, type Unit, unitFor } from "./axis";
import type { Chart, Panel } from "./chart";
import type { Bar, Heat, Scene } from "./scene";

/** A Place is a point of a panel, in pixels of the canvas and in shares of the panel. */
export interface Place {
  panel: Panel;
  x: number;
  y: number;
  across: number;
  down: number;
}

export const sceneUnder = (chart: Chart, { panel, across, down }: Place): Scene => chart.sceneAt(panel, chart.time.value(across), panel.range.value(down));

/** Returns the topmost bar at a place, or else one within two pixels of it. */
export function barAt(chart: Chart, place: Place): Bar | undefined {
  const { panel, x, y } = place, { bars, heat } = sceneUnder(chart, place);
  const near = (slack: number) =>
    bars.findLast((bar) => {
      const box = chart.box(panel, bar);
      return box && x >= box[0] - slack && x <= box[0] + box[2] + slack && y >= box[1] - slack && y <= box[1] + box[3] + slack;
    });
  return heat && !chart.showsPath ? undefined : (near(0) ?? near(2));
}

export function describeBar(bar: Bar, unit: Unit): string[] {
  const length = bar.finish - bar.start;
  return [
    bar.name,
    bar.kind.name + (bar.critical ? ", on the critical path" : ""),
    `${reading(bar.start, length, unit)} to ${reading(bar.finish, length, unit)} (${reading(length, length, unitFor(length || 1))})`,
    bar.detail,
  ];
}

export function describeCell({ time, unit }: Chart, { panel, across, down }: Place, { begin, end }: Scene, { rows, columns, lanesPerRow, top, layers }: Heat): string[] {
  const interval = (end - begin) / columns;
  const column = Math.min(columns - 1, Math.floor((time.value(across) - begin) / interval));
  const row = Math.min(rows - 1, Math.floor((panel.range.value(down) - top) / lanesPerRow));
  const names = panel.groups.filter(({ first, lanes }) => first < top + (row + 1) * lanesPerRow && first + lanes > top + row * lanesPerRow).flatMap(({ name }) => name.split(" … "));
  const start = begin + column * interval, cell = row * columns + column;
  return [
    (names.length > 1 ? [names[0], names.at(-1)] : names).join(" … "),
    `${reading(start, 10 * interval, unit)} to ${reading(start + interval, 10 * interval, unit)}`,
    ...layers.map(({ kind, cells, shadeAt }) => {
      const share = Math.round(cells.charCodeAt(cell) / 2.55), mostly = share > 0 && shadeAt(cell)?.name;
      return `${kind.name}: ${share}% of the time${mostly && mostly !== kind.name ? `, mostly ${mostly}` : ""}`;
    }),
  ];
}

/** Shows some lines beside a point of the window, or hides the tooltip if there are none. */
export function showTooltip(tooltip: HTMLElement, lines: string[], x: number, y: number): void {
  tooltip.textContent = lines.filter(Boolean).join("\n");
  tooltip.hidden = lines.length === 0;
  tooltip.style.left = `${Math.max(0, Math.min(x + 14, innerWidth - 400))}px`;
  tooltip.style.top = `${y + (y + 120 > innerHeight ? -tooltip.offsetHeight - 14 : 14)}px`;
}
