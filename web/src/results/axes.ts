// The ranges and ticks of a chart of means.
import type { Chart } from "./api";

export function valuesOf(chart: Chart, showsRuns: boolean): number[] {
  return chart.lines.flatMap((line) => [
    ...(line.means ?? []).flatMap((e) => e.mean ?? []),
    ...(showsRuns ? (line.dots ?? []).map((dot) => dot.value) : []),
  ]);
}

const extent = (values: readonly number[]): [number, number] => [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];

/** Holds the values and the intervals. It goes below 0 only if a run does. */
export function rangeUp(chart: Chart, showsRuns: boolean, isLog: boolean): [number, number] {
  const ends = chart.lines.flatMap((line) => (line.means ?? []).flatMap((e) => [e.low, e.high])).filter((end): end is number => end !== null && (!isLog || end > 0));
  const [low, high] = extent([...valuesOf(chart, showsRuns), ...ends]);
  if (low > high) return [isLog ? 0.1 : 0, 1];
  if (isLog) return [low / 1.2, high * 1.2];
  const margin = (high - low || Math.abs(high) || 1) / 20;
  const isSigned = valuesOf(chart, true).some((value) => value < 0);
  return [isSigned ? low - margin : Math.max(0, low - margin), high + margin];
}

export function rangeAcross({ scale }: Chart): [number, number] {
  const [low, high] = extent(scale.positions ?? []);
  if (low > high) return [0, 1];
  const margin = scale.numeric && high > low ? (high - low) / 14 : 0.5;
  return [low - margin, high + margin];
}

/** Returns the names that have room at some places, in pixels, and null for the others. Long ones are cut short. */
export function fitNames(names: readonly string[], xs: readonly number[], width: number): (string | null)[] {
  const letter = 7;
  const most = Math.max(12, Math.floor(width / names.length / letter) - 1);
  let taken = -Infinity;
  return names.map((name, i) => {
    const text = name.length > most ? `${name.slice(0, most / 2 - 1)}…${name.slice(-most / 2)}` : name;
    const [x, half] = [xs[i] ?? 0, ((text.length + 1) * letter) / 2];
    if (x - half < taken) return null;
    taken = x + half;
    return text;
  });
}

export function tickText(value: number): string {
  const size = Math.abs(value);
  const short = Number(value.toPrecision(10));
  return size >= 1e7 || (size > 0 && size < 1e-4) ? short.toExponential() : short.toLocaleString("en-US", { maximumFractionDigits: 10 });
}
