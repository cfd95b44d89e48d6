// Paints the means and runs of a chart within uPlot's axes.
import type uPlot from "uplot";
import type { Chart, Dot, Estimate, Line } from "./api";
import { colorVariable, isOpenMarker, markerPath } from "./marks";

/** A Spot is something that can be pointed at, in CSS pixels from the corner of the data area. */
export type Spot = { x: number; y: number; line: Line; place: number } & ({ dot: Dot } | { mean: Estimate });

/** More values than this get bands, and no markers. */
const mostMarked = 16;

/** Returns a number from -1 to 1 that stays with a run, so that its dot does not jump as others arrive. */
const jitter = (run: number): number => (Math.imul(run + 1, 0x9e3779b1) >>> 0) / 2 ** 31 - 1;

export function paint(plot: uPlot, chart: Chart, showsRuns: boolean): Spot[] {
  const { ctx, bbox } = plot;
  const ratio = bbox.width / plot.over.clientWidth;
  const style = getComputedStyle(plot.root);
  const xs = (chart.scale.positions ?? []).map((position) => plot.valToPos(position, "x"));
  const floor = plot.scales.y?.min ?? 0;
  const yOf = (value: number) => plot.valToPos(Math.max(value, floor), "y");
  const room = Math.min(plot.over.clientWidth, ...xs.slice(1).map((x, i) => x - (xs[i] ?? 0)));
  const isBanded = chart.scale.numeric && xs.length > mostMarked;
  const abreast = chart.scale.label === "" || isBanded ? 1 : chart.lines.length;
  const slot = Math.min((0.7 * room) / abreast, chart.scale.numeric ? 14 : 90);
  const size = Math.min(1, Math.max(0.45, room / 24)); // of markers
  const spots: Spot[] = [];
  ctx.save();
  ctx.setTransform(ratio, 0, 0, ratio, bbox.left, bbox.top);
  ctx.setLineDash([]);
  ctx.lineJoin = "round";
  const layers = chart.lines.map((line, i) => ({
    line,
    color: style.getPropertyValue(colorVariable(line.color)),
    xOf: (place: number) => (xs[place] ?? 0) + (abreast > 1 ? (i - (abreast - 1) / 2) * slot : 0),
  }));
  const isCrowded = chart.all_dots > 1500;
  for (const { line, color, xOf } of showsRuns ? layers : []) {
    ctx.fillStyle = color;
    ctx.globalAlpha = isCrowded ? 0.22 : 0.36;
    for (const dot of line.dots ?? []) {
      const spot = { x: xOf(dot.place) + 0.4 * slot * jitter(dot.run), y: yOf(dot.value), line, place: dot.place, dot };
      spots.push(spot);
      ctx.beginPath();
      ctx.arc(spot.x, spot.y, isCrowded ? 1.7 : 2.5, 0, 2 * Math.PI);
      ctx.fill();
    }
  }
  for (const { line, color, xOf } of layers) {
    const means = (line.means ?? []).map((mean, place) => (mean.mean === null ? undefined : { x: xOf(place), y: yOf(mean.mean), line, place, mean }));
    const pen = { ctx, color, yOf, size, cap: Math.max(6 * size, 0.45 * slot), surface: style.getPropertyValue("--surface") };
    means.forEach((spot, place) => {
      if (!spot) return;
      const [before, after] = [means[place - 1], means[place + 1]];
      if (chart.scale.numeric && after) join(pen, spot, after, isBanded);
      if (!isBanded || (!before && !after)) mark(pen, spot);
      spots.push(spot);
    });
  }
  ctx.restore();
  return spots;
}

interface Pen { ctx: CanvasRenderingContext2D; color: string; surface: string; size: number; cap: number; yOf: (value: number) => number }
type Mean = Spot & { mean: Estimate };

function join({ ctx, color, yOf }: Pen, a: Mean, b: Mean, isBanded: boolean): void {
  ctx.fillStyle = ctx.strokeStyle = color;
  if (isBanded && a.mean.low !== null && a.mean.high !== null && b.mean.low !== null && b.mean.high !== null) {
    ctx.globalAlpha = 0.18;
    ctx.fill(new Path2D(`M${a.x} ${yOf(a.mean.low)}V${yOf(a.mean.high)}L${b.x} ${yOf(b.mean.high)}V${yOf(b.mean.low)}Z`));
  }
  ctx.globalAlpha = 1;
  ctx.lineWidth = 1.5;
  ctx.stroke(new Path2D(`M${a.x} ${a.y}L${b.x} ${b.y}`));
}

function mark({ ctx, color, surface, size, cap, yOf }: Pen, { x, y, mean, line }: Mean): void {
  const shape = new Path2D();
  if (mean.low !== null && mean.high !== null) shape.addPath(new Path2D(`M${x - cap} ${yOf(mean.low)}H${x + cap}H${x}V${yOf(mean.high)}H${x - cap}H${x + cap}`));
  const marker = new Path2D();
  marker.addPath(new Path2D(markerPath(line.color)), { a: size, d: size, e: x, f: y });
  shape.addPath(marker);
  ctx.globalAlpha = 1;
  for (const [stroke, width] of [[surface, 4.5], [color, 1.8]] as const) { // a halo sets it off from the dots
    ctx.strokeStyle = stroke;
    ctx.lineWidth = size * width;
    ctx.stroke(shape);
  }
  ctx.fillStyle = isOpenMarker(line.color) ? surface : color;
  ctx.fill(marker);
}

/** Returns the spot within a few pixels. A run wins over a mean in the same place, since only a run can be opened. */
export function nearest(spots: readonly Spot[], x: number, y: number): Spot | undefined {
  let found: Spot | undefined;
  let least = 9;
  for (const spot of spots) {
    const distance = Math.hypot(spot.x - x, spot.y - y) + ("mean" in spot ? 0.01 : 0);
    if (distance < least) [found, least] = [spot, distance];
  }
  return found;
}
