export const whole = (n: number): string => n.toLocaleString("en");

/** Words a number of things, as in "1,200 runs". */
export const count = (n: number, thing: string): string => `${whole(n)} ${thing}${n === 1 ? "" : "s"}`;

export function bytes(size: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, size)) / 10));
  return `${Number((size / 1024 ** power).toPrecision(4))} ${units[power] ?? ""}`;
}

export const when = (time: string | number): string => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
