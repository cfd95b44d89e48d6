// The routes of internal/web/setup.
import { get, post, request } from "../api/http";
import type { FigureFormat } from "../ui/TakeAway";

export interface Parameter {
  name: string;
  type: string;
  shape: "value" | "list" | "nested";
  default?: string;
  choices?: string[];
  required?: boolean;
  description?: string;
}

export interface Entry {
  name: string;
  description: string;
  family?: string;
  own: boolean;
  parameters: Parameter[];
}

export interface Catalog {
  brokers: Entry[];
  workloads: Entry[];
  platforms: Entry[];
  /** The keys of the scenario itself, of any platform, of any workload, and of a workload's file. */
  common: Record<"scenario" | "platform" | "workload" | "file", Parameter[]>;
}

export interface ScenarioFile {
  path: string;
  description: string;
}

export interface Example extends ScenarioFile {
  text: string;
}

interface Point {
  x: number;
  y: number;
}

export interface Diagram {
  title: string;
  facts: string;
  caption: string;
  width: number;
  height: number;
  lines?: { from: Point; to: Point; width: number; tip?: string }[];
  boxes?: (Point & { width: number; height: number; fill: string; tip?: string })[];
  labels?: (Point & { text: string; align: number; inside: boolean })[];
}

export interface Problem {
  error: string;
  file?: string;
  line?: number;
}

export type Part = "platform" | "workload";

export interface Preview extends Partial<Record<Part, Diagram>> {
  problem?: Problem;
  warnings: string[];
  runs: number;
  command: string;
  /** The file that the command needs, unless the scenario's own has this very text. */
  save_as?: string;
}

const routes = "/api/view/setup";

export const getCatalog = (signal?: AbortSignal): Promise<Catalog> => get(`${routes}/catalog`, {}, signal);

export const listExamples = (signal?: AbortSignal): Promise<Example[]> => get(`${routes}/examples`, {}, signal);

/** Returns a path less its extension, numbered if need be so that no result or scenario has the name yet. */
export const getFreeStem = (path: string): Promise<string> => get(`${routes}/free-stem`, { path });

export const findScenarios = (paths: string[], signal?: AbortSignal): Promise<ScenarioFile[]> => post(`${routes}/scenarios`, paths, signal);

export const getPreview = (path: string, text: string, signal?: AbortSignal): Promise<Preview> => post(`${routes}/preview`, { path, text }, signal);

export async function getFigure(path: string, text: string, part: Part, format: FigureFormat): Promise<Blob> {
  return (await request(`${routes}/figure`, { part, format }, { method: "POST", body: JSON.stringify({ path, text }) })).blob();
}
