import type { Metric } from "./api";

/** Rounds to six significant digits, but keeps all of those before the point. */
export function rounded(x: number | null): string {
  if (x === null) return "-";
  const size = Math.abs(x);
  if (size >= 1e12 || (size > 0 && size < 1e-4)) return x.toExponential(5);
  return size >= 1e5 ? x.toFixed(0) : String(Number(x.toPrecision(6)));
}

export const withUnit = (name: string, unit: string): string => (unit ? `${name} (${unit})` : name);

export const axisTitle = (metric: Metric): string => withUnit(metric.title, metric.unit);

export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1).replace(/\.?$/, ".");
