// Requests to the server. Each carries the token of the page's address.

const token = new URLSearchParams(location.search).get("token") ?? "";

/** The parameters of an address. A list repeats its name, and undefined leaves it out. */
export type Query = Record<string, string | number | boolean | readonly string[] | undefined>;

/** An ApiError is the server's refusal, with its place in a file if it has one. Status 0 means that no answer came. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly place: { file?: string; line?: number } = {},
  ) {
    super(message);
  }
}

/** Returns `base` with the parameters of `query` replaced. */
export function withQuery(query: Query, base?: URLSearchParams): URLSearchParams {
  const params = new URLSearchParams(base);
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined && typeof value !== "object") {
      params.set(name, String(value));
      continue;
    }
    params.delete(name);
    for (const item of value ?? []) params.append(name, item);
  }
  return params;
}

/** Returns an address with the token in it, for a link or an image. */
export function apiURL(path: string, query: Query = {}): string {
  return `${path}?${withQuery({ ...query, token }).toString()}`;
}

/** Sends a request, and throws an ApiError unless it succeeds. */
export async function request(path: string, query: Query = {}, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers(init.headers);
  headers.set("Authorization", `Bearer ${token}`);
  const search = withQuery(query).toString();
  let response: Response;
  try {
    response = await fetch(search ? `${path}?${search}` : path, { ...init, headers });
  } catch (error) {
    if (init.signal?.aborted) throw error;
    throw new ApiError("The server does not answer. If it has stopped, start simrun serve again and open the address that it prints.", 0);
  }
  if (response.ok) return response;
  const { error, ...place } = (await response.json().catch(() => ({}))) as { error?: string } & ApiError["place"];
  throw new ApiError(error ?? `The server answered ${response.status} ${response.statusText}.`, response.status, place);
}

export async function get<T>(path: string, query: Query = {}, signal?: AbortSignal): Promise<T> {
  return (await (await request(path, query, { signal })).json()) as T;
}

export async function post<T>(path: string, body: unknown, signal?: AbortSignal): Promise<T> {
  const init = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal };
  return (await (await request(path, {}, init)).json()) as T;
}

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}
