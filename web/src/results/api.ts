// The routes of internal/web/results. Go writes an empty list as null.
import { get, type Query, request } from "../api/http";

export type List<T> = readonly T[] | null;

export interface Part { name: string; dir: string; runs: number }

export interface Folder {
  kind: "run" | "sweep" | "study" | "search";
  parts?: Part[];
  /** The study or the search of which a sweep is a part. */
  whole?: string;
  best?: { path: string; text: string; command: string; metric?: string; higher_is_better: boolean };
}

export interface Broker { name: string; color: number }
export interface Factor { path: string; unit: string; count: number; label: string; values: string[]; names: string[] }
export interface Metric { name: string; title: string; unit: string; higher_is_better: boolean; own: boolean; of_jobs: boolean }

export interface Overview {
  version: string;
  runs: number;
  finished: number;
  failed: number;
  brokers: List<Broker>;
  factors: List<Factor>;
  divisions: List<string>;
  /** The leading one first. */
  metrics: List<Metric>;
}

export interface Table { kind: string; title: string; note: string; header: List<string>; rows: List<string[]> }
export interface Loss { rival: string; run_id: number; rival_run_id: number }
export interface Group { label: string; baseline: string; brokers: number; tables: Table[]; losses: Record<string, Loss[] | undefined> }
export interface Paging { page: number; pages: number; total: number }

export interface Estimate { n: number; mean: number | null; low: number | null; high: number | null }
export interface Dot { place: number; run: number; value: number }
export interface Line extends Broker { means: List<Estimate>; dots: List<Dot> }

export interface Chart {
  scale: { label: string; names: List<string>; positions: List<number>; numeric: boolean };
  lines: Line[];
  all_lines: number;
  all_places: number;
  all_dots: number;
}

export interface Comparison {
  metric: Metric;
  heading: string;
  missing: number;
  warnings: string[];
  overall: Group;
  groups: List<Group>;
  paging: Paging;
  chart: Chart;
  picture: Picture;
  command: string;
}

export type RunState = "ok" | "unfinished" | "failed" | "missing";

export interface ListedRun { run: number; broker: string; settings: List<string>; state: RunState; value: number | null; error?: string; command?: string }
export interface RunList { factors: List<string>; metric: Metric; rows: List<ListedRun>; paging: Paging; command: string }

export interface Picture {
  name: string;
  title: string;
  caption: string;
  flags: Query;
  command: string;
  svg?: string;
  table?: Table;
  bold?: boolean[][];
  latex?: string;
  empty?: string;
}

export interface Reading { name: string; title: string; value: number; unit: string; text: string }

export interface Run {
  run: number;
  broker: string;
  settings: List<string>;
  of_sweep: boolean;
  tables: boolean;
  state: RunState;
  error?: string;
  warnings: List<string>;
  summary: List<Reading>;
  figures: List<Reading>;
  rivals: List<{ broker: string; run: number }>;
  catalog: List<string>;
  export: string;
  command: string;
}

export interface Study {
  name: string;
  summary: string;
  source: string;
  held: number;
  out_of: string;
  gaps: List<string>;
  warnings: List<string>;
  caveats: List<string>;
  claims: string[][];
  rules: List<string>;
  pictures: List<Picture>;
  parts: List<Part>;
  command: string;
}

export interface Answers {
  folder: Folder;
  study: Study;
  sweep: Overview;
  comparison: Comparison;
  runs: RunList;
  figure: Picture;
  run: Run;
  "run/figures": Picture[];
}

export function ask<R extends keyof Answers>(route: R, query: Query, signal?: AbortSignal): Promise<Answers[R]> {
  return get(`/api/view/results/${route}`, query, signal);
}

/** Has `simrun plot` itself write a figure. */
export async function plot(dir: string, name: string, format: "svg" | "pdf", flags: Query): Promise<Blob> {
  return (await request("/api/figure", { ...flags, dir, figure: name, format })).blob();
}
