import { useEffect, useState } from "preact/hooks";
import { asError } from "./http";

export interface Loaded<T> {
  /** The last answer. It stays while the next one loads or fails, so that a view does not flicker. */
  value?: T;
  error?: Error;
  loading: boolean;
  reload: () => void;
}

/** Calls `load` at first and whenever `deps` change, and abandons the call before. */
export function useLoad<T>(load: (signal: AbortSignal) => Promise<T>, deps: readonly unknown[]): Loaded<T> {
  const [state, setState] = useState<Omit<Loaded<T>, "reload">>({ loading: true });
  const [round, setRound] = useState(0);
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    setState((old) => ({ ...old, loading: true }));
    load(signal).then(
      (value) => {
        if (!signal.aborted) setState({ value, loading: false });
      },
      (thrown: unknown) => {
        if (!signal.aborted) setState(({ value }) => ({ value, error: asError(thrown), loading: false }));
      },
    );
    return () => controller.abort();
  }, [...deps, round]);
  return { ...state, reload: () => setRound((n) => n + 1) };
}
