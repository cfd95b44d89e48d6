// What a panel shows of some time and lanes, ready to paint.
import type { GanttData, HeatData, Kind, PanelData, Shade, TaskName } from "./data";

export interface Bar {
  kind: Kind;
  critical: boolean;
  start: number;
  finish: number;
  top: number;
  height: number;
  name: string;
  detail: string;
  fill?: string;
  of?: TaskName;
}

export interface Heat extends Omit<HeatData, "layers"> {
  layers: { kind: Kind; cells: string; shadeAt: (cell: number) => Shade | undefined }[];
  image: HTMLCanvasElement;
}

export interface Scene {
  begin: number;
  end: number;
  /** With a heat map, only some of the critical path. */
  bars: Bar[];
  heat?: Heat;
}

const unknown: Kind = { name: "", color: "#969696", critical: "#969696" };

export const channels = (color: string): number[] => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));

export function penOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  return pen;
}

export function sceneOf(data: GanttData, panel: PanelData): Scene {
  return { begin: data.begin, end: data.end, bars: barsOf(data, panel), heat: panel.heat ? heatOf(data, panel.heat) : undefined };
}

/** Returns bars in the order of painting: outages first, the critical path last. */
function barsOf({ kinds, fills }: GanttData, { bars }: PanelData): Bar[] {
  const critical = new Set(bars.critical);
  const depth = (bar: Bar) => (bar.critical ? 2 : bar.kind.name === "outage" ? 0 : 1);
  return (bars.kind ?? [])
    .map((kind, i): Bar => {
      const number = (column?: number[]) => column?.[i] ?? 0, text = (column?: string[]) => column?.[i] ?? "";
      return {
        kind: kinds[kind] ?? unknown, critical: critical.has(i), start: number(bars.start), finish: number(bars.finish),
        top: number(bars.top), height: number(bars.height), name: text(bars.name), detail: text(bars.detail), fill: fills?.[number(bars.fill)],
        of: text(bars.task) ? { job: text(bars.job), task: text(bars.task) } : undefined,
      };
    })
    .sort((a, b) => depth(a) - depth(b));
}

/** Paints the layers of a heat map over one another, a pixel for each cell. */
function heatOf({ kinds, shades = [] }: GanttData, heat: HeatData): Heat {
  const sheet = () => Object.assign(document.createElement("canvas"), { width: heat.columns, height: heat.rows });
  const image = sheet(), colors = shades.map(({ color }) => channels(color));
  const layers = heat.layers.map((layer) => {
    const kind = kinds[layer.kind] ?? unknown, cells = atob(layer.cells), places = atob(layer.shades ?? "");
    const pixels = new ImageData(heat.columns, heat.rows), plain = channels(kind.color), one = sheet();
    for (let i = 0; i < cells.length; i++) {
      pixels.data.set((places && colors[places.charCodeAt(i)]) || plain, 4 * i);
      pixels.data[4 * i + 3] = cells.charCodeAt(i);
    }
    penOf(one).putImageData(pixels, 0, 0);
    penOf(image).drawImage(one, 0, 0);
    return { kind, cells, shadeAt: (cell: number) => shades[places.charCodeAt(cell)] };
  });
  return { ...heat, layers, image };
}
