// The routes of the Go package story.
import { type Query, request } from "../api/http";
import type { GanttData, TaskName } from "../draw/data";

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

export interface Mark {
  at: number;
  label: string;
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

/** Asks again for as long as the runs are being read. The server waits a while each time. */
async function answer(route: string, query: Query, signal?: AbortSignal): Promise<Response> {
  const response = await request(`/api/view/story/${route}`, query, { signal });
  return response.status === 202 ? answer(route, query, signal) : response;
}

export async function ask<Route extends keyof Answers>(route: Route, query: Query, signal?: AbortSignal): Promise<Answers[Route]> {
  return (await (await answer(route, query, signal)).json()) as Answers[Route];
}

export const loadFigure = async (query: Query): Promise<Blob> => (await answer("figure", query)).blob();
