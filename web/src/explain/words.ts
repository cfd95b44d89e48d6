// Times, tasks and decisions as `simrun explain` words them.
import type { Decision } from "./api";

const digits = (x: number, most: number) => x.toLocaleString("en", { maximumSignificantDigits: most });

function scaled(x: number, units: [name: string, size: number, from: number][], plain: string): string {
  const [name, size] = units.find(([, , from]) => Math.abs(x) >= from) ?? [plain, 1];
  return `${digits(x / size, 4).replace("-", "−")} ${name}`;
}

export const duration = (seconds: number): string =>
  scaled(seconds, [["d", 86400, 2 * 86400], ["h", 3600, 7200], ["s", 1, 1], ["ms", 1e-3, 1e-3], ["µs", 1e-6, 1e-6], ["ns", 1e-9, Number.MIN_VALUE]], "s");

export const size = (bytes: number): string => scaled(bytes, [["TB", 1e12, 1e12], ["GB", 1e9, 1e9], ["MB", 1e6, 1e6], ["kB", 1e3, 1e3]], "B");

/** Has more digits than a duration, as close times must differ. */
export const clock = (seconds: number): string => `${digits(seconds, seconds >= 1e4 ? 10 : 6)} s`;

export const taskName = (job = "", task = ""): string => (job === task || !task || !job ? task || job : `${task} of job ${job}`);

export const hostList = (hosts: string[]): string => (hosts.length > 3 ? `${hosts.slice(0, 2).join(", ")} and ${hosts.length - 2} more` : hosts.join(", "));

export const withCause = (status: string, cause?: string): string => (cause ? `${status} (${cause})` : status);

/** Leaves out the note, and the task unless it is given. */
export function decided({ time, decision, hosts, detail }: Decision, task = ""): string {
  return [`At ${clock(time)}: ${decision}`, task, hosts && `on ${hostList(hosts)}`, detail && `(${detail})`].filter(Boolean).join(" ");
}
