// A view and all its state are in the fragment of the address: #/result?dir=D&metric=makespan.
import { useEffect, useMemo, useState } from "preact/hooks";
import { type Query, withQuery } from "../api/http";

function parse(hash: string): { path: string; params: URLSearchParams } {
  const [, path, search] = /^#?([^?]*)\??(.*)$/.exec(hash) ?? [];
  return { path: path || "/", params: new URLSearchParams(search) };
}

/** Returns the link to a view, such as `href("/run", { dir, run: 3 })`. */
export function href(path: string, query: Query = {}, base?: URLSearchParams): string {
  const search = withQuery(query, base).toString();
  return search ? `#${path}?${search}` : `#${path}`;
}

/** Goes to a link made by `href`. With "replace", the Back button skips the present address. */
export function navigate(link: string, mode: "push" | "replace" = "push"): void {
  if (link === location.hash) return;
  history[mode === "push" ? "pushState" : "replaceState"](null, "", link);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** Changes some parameters of the present view. Browsers limit how often: not on every frame of a drag. */
export function setParams(changes: Query, mode: "push" | "replace" = "replace"): void {
  const { path, params } = parse(location.hash);
  navigate(href(path, changes, params), mode);
}

export function useRoute(): ReturnType<typeof parse> {
  const [, redraw] = useState(location.hash);
  useEffect(() => {
    const follow = () => redraw(location.hash);
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return useMemo(() => parse(location.hash), [location.hash]);
}

/** Is useState for one parameter of the address. The fallback is left out of the address. */
export function useParam(name: string, fallback = ""): [string, (value: string) => void] {
  const { params } = useRoute();
  return [params.get(name) ?? fallback, (value) => setParams({ [name]: value === fallback ? undefined : value })];
}
