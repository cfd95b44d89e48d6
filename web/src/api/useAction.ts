import { useState } from "preact/hooks";
import { asError } from "./http";

/** Runs what a button starts, one at a time, and keeps its error. */
export function useAction(): { busy: boolean; error?: Error; start: (action: () => Promise<unknown>) => void } {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const start = (action: () => Promise<unknown>) => {
    if (state.busy) return;
    setState({ busy: true });
    action().then(() => setState({ busy: false }), (thrown: unknown) => setState({ busy: false, error: asError(thrown) }));
  };
  return { ...state, start };
}
