// The routes of the Go package story.
import { get, type Query, request } from "../api/http";
import type { GanttData, TaskName } from "../draw/data";
import type { Mark } from "../draw/chart";

/** One run, or two of one instance. The second is in `dir2`, if that is given. */
export type Runs = { dir: string; a: number; b?: number; dir2?: string };

export interface Option {
  run: number;
  broker: string;
}

export interface Choices {
  a: number;
  b: number | null;
  for_a: Option[];
  for_b: Option[];
  instances: { name: string; a: number; b: number }[];
}

export interface Decision {
  time: number;
  decision: string;
  job?: string;
  task?: string;
  hosts?: string[];
  detail?: string;
  note?: string;
}

export interface Part {
  cause?: string;
  a: number;
  b: number;
  gap: number;
}

export interface Start {
  time: number;
  hosts: string[];
}

export interface Gap {
  metric: string;
  metrics: string[];
  titles: [string, string];
  verdict: string;
  total: Part;
  parts: Part[];
  has_decisions: boolean;
  first_decision: { a: Decision | null; b: Decision | null; order: boolean } | null;
  first_start: (TaskName & { a: Start | null; b: Start | null }) | null;
  mark: Mark | null;
  warnings: string[];
  command: string;
}

export interface WholeChart {
  data: GanttData;
  keys: { name: string; color: string; outlined?: boolean }[];
  coloring: string;
  colorings: string[];
  /** The colouring that the request named. */
  asked: string;
}

export interface Attempt {
  waits: { cause: string; start: number; finish: number }[];
  inputs: { name: string; producer?: string; bytes: number; from: string[]; arrived?: number }[];
  hosts: string[];
  start: number;
  finish: number;
  status: string;
  cause?: string;
}

export interface Story extends TaskName {
  status: string;
  cause?: string;
  submit: number;
  ready: number | null;
  last_parent?: string;
  attempts: Attempt[];
  has_decisions: boolean;
  decisions: Decision[];
}

export interface Tale {
  title: string;
  error?: string;
  story?: Story;
  waited: { cause: string; seconds: number }[];
  left_out: number;
}

export interface Task {
  tales: Tale[];
  /** A panel for each of the chart's panels of cores. */
  bars: GanttData;
  command: string;
}

interface Answers {
  choices: Choices;
  gap: Gap;
  chart: WholeChart;
  window: GanttData;
  search: TaskName[];
  task: Task;
}

export const ask = <Route extends keyof Answers>(route: Route, query: Query, signal?: AbortSignal): Promise<Answers[Route]> => get(`/api/view/story/${route}`, query, signal);

export const loadFigure = async (query: Query): Promise<Blob> => (await request("/api/view/story/figure", query)).blob();
