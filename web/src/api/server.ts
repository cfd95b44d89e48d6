// The server's own routes. Paths are from the served folder, with "/".

import { apiURL, get, post, request, type Query } from "./http";

export interface Server {
  folder: string;
  version: string;
  /** How the user starts simrun. */
  program: string;
  limits: { run_seconds: number; view_seconds: number; memory_bytes: number; disk_bytes: number; upload_bytes: number; request_bytes: number };
}

export const getServer = (signal?: AbortSignal): Promise<Server> => get("/api/server", {}, signal);

export interface FileEntry {
  path: string;
  size: number;
  /** RFC 3339. */
  modified: string;
}

export interface TextFile {
  path: string;
  text: string;
  /** Give it to saveText, to replace this very text. */
  version: string;
}

/** The files that are neither hidden nor in a result. */
export const listFiles = (signal?: AbortSignal): Promise<{ files: FileEntry[]; truncated: boolean }> => get("/api/files", {}, signal);

export const readText = (path: string, signal?: AbortSignal): Promise<TextFile> => get("/api/text", { path }, signal);

/** Fails with 409 if a file is there, unless that still has the version `replaces`. */
export const saveText = (path: string, text: string, replaces?: string): Promise<TextFile> => post("/api/text", { path, text, replaces });

/** Fails with 409 if a file is there, unless told to replace it, and with 413 above the limit. */
export async function upload(path: string, content: Blob, replace = false): Promise<FileEntry> {
  return (await (await request("/api/files", { path, replace }, { method: "POST", body: content })).json()) as FileEntry;
}

/** A sweep that has made all its runs is done, even if some have failed. If all have, it is failed. */
export type State = "queued" | "running" | "stopped" | "failed" | "done";

export interface Result {
  /** "." is the served folder itself. */
  dir: string;
  kind: "run" | "sweep" | "study";
  state: State;
  /** Why it has failed, or why the first of its failed runs has. */
  cause?: string;
  runs: number;
  /** With those that have failed. */
  finished: number;
  failed: number;
  /** It has the detail tables; and the decisions table. */
  tables: boolean;
  decisions: boolean;
  /** Its folder can be opened. A single run has none until it is done. */
  readable: boolean;
  /** `simrun sweep` makes it, though it may have only one run. */
  by_sweep: boolean;
  /** Whether stopResult and resumeResult apply. A sweep in a terminal is stopped there. One that is done resumes only to retry its failed runs. */
  stoppable: boolean;
  resumable: boolean;
  /** The file that the page has saved for it. */
  scenario?: string;
  /** Makes, resumes or repeats it, in the served folder. */
  command?: string;
  /** RFC 3339. */
  modified: string;
}

export interface Start {
  /** YAML. It is saved as NAME.yaml, and the result is the folder NAME. */
  scenario: string;
  /** Fails with 409 if it is taken. By default a fresh one. */
  name?: string;
  /** The folder for both, from which the scenario's paths count. By default the served one. */
  folder?: string;
  /** By default both are kept for a run or a small sweep. */
  tables?: boolean;
  decisions?: boolean;
}

/** Newest first. */
export const listResults = (signal?: AbortSignal): Promise<{ results: Result[]; truncated: boolean }> => get("/api/results", {}, signal);

export const getResult = (dir: string, signal?: AbortSignal): Promise<Result> => get("/api/result", { dir }, signal);

/** Waits half a second for the end, so a small run comes back done. */
export const startResult = (start: Start): Promise<Result> => post("/api/results", start);

export const stopResult = (dir: string): Promise<Result> => post("/api/result/stop", { dir });

export const resumeResult = (dir: string, retryFailed = false): Promise<Result> => post("/api/result/resume", { dir, retry_failed: retryFailed });

/** The page of `simrun report`, with its flags as options, and `download`. */
export const reportAddress = (dir: string, options: Query = {}): string => apiURL("/api/report", { ...options, dir });

/** A result's scenario as YAML, or that of one run of a sweep. Its paths count from the served folder. */
export const readScenario = async (dir: string, run?: number, signal?: AbortSignal): Promise<string> =>
  (await request("/api/scenario", { dir, run }, { signal })).text();

/** Is readScenario, but fails if an input has changed or gone since. */
export const readExactScenario = async (dir: string, run?: number): Promise<string> => (await request("/api/scenario", { dir, run, exact: true })).text();
