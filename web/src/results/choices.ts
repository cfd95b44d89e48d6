// What the user has chosen to see of a sweep. The address has each choice under the name of its flag.
import type { Query } from "../api/http";
import { setParams } from "../shell/router";

export interface Choices {
  metric?: string;
  by?: string;
  baseline?: string;
  where: string[];
  maximize: string[];
  minimize: string[];
}

export function choicesOf(params: URLSearchParams): Choices {
  const one = (name: string) => params.get(name) || undefined;
  return {
    metric: one("metric"), by: one("by"), baseline: one("baseline"),
    where: params.getAll("where"), maximize: params.getAll("maximize"), minimize: params.getAll("minimize"),
  };
}

/** Changes some, and turns all tables back to their first pages. */
export function choose(changes: Query): void {
  setParams({ page: undefined, groups: undefined, failures: undefined, ...changes });
}

/** Returns the values of a path that the filter keeps. None means all. */
export function kept(where: readonly string[], path: string): string[] {
  return where.filter((condition) => condition.startsWith(`${path}=`)).map((condition) => condition.slice(path.length + 1));
}

export const dividesJobs = (by: string | undefined): boolean => by === "user" || by === "kind";
