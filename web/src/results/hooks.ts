import { useEffect } from "preact/hooks";
import type { Query } from "../api/http";
import { getResult, readScenario, type Result } from "../api/server";
import { type Loaded, useLoad } from "../api/useLoad";
import { type Answers, ask } from "./api";

/** Asks a route of the results, and again whenever the query changes. Without a query it asks nothing. */
export function useAnswer<R extends keyof Answers>(route: R, query: Query | undefined, ...deps: unknown[]): Loaded<Answers[R] | undefined> {
  return useLoad(async (signal) => query && ask(route, query, signal), [route, JSON.stringify(query), ...deps]);
}

/** Loads again some milliseconds after each answer, so that a slow one is never overtaken. Undefined pauses it. */
export function useRepeat(loaded: Loaded<unknown>, pause: number | undefined): void {
  useEffect(() => {
    if (pause === undefined || loaded.loading) return;
    const timer = setTimeout(loaded.reload, pause);
    return () => clearTimeout(timer);
  }, [pause, loaded.loading, loaded.value, loaded.error]);
}

export const isLive = (result: Result | undefined): boolean => result?.state === "running" || result?.state === "queued";

/** Follows a result's state. One that has stopped may be resumed in a terminal. */
export function useProgress(dir: string): Loaded<Result> {
  const progress = useLoad((signal) => getResult(dir, signal), [dir]);
  useRepeat(progress, isLive(progress.value) ? 400 : progress.value?.state === "stopped" ? 4000 : undefined);
  return progress;
}

export function useScenario(dir: string, run?: number): string | undefined {
  const { value, error } = useLoad((signal) => readScenario(dir, run, signal), [dir, run]);
  return error ? undefined : value;
}
