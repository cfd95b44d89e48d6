import { type Result, resumeResult, stopResult } from "../api/server";
import { useAction } from "../api/useAction";
import type { Loaded } from "../api/useLoad";
import { count, whole } from "../ui/format";
import { ErrorNotice } from "../ui/Notice";
import { isLive } from "./hooks";
import { Failure, tones } from "./parts";

/** Shows how far a result is, and stops or resumes it. */
export function Progress({ progress }: { progress: Loaded<Result> }) {
  const action = useAction();
  const result = progress.value;
  if (!result) return <div class="progress" />;
  const { dir, state, runs, finished, failed, stoppable, resumable } = result;
  const act = (call: () => Promise<Result>) => action.start(() => call().finally(progress.reload));
  const isPartial = finished < runs;
  const next = stoppable ? { label: "Stop", call: () => stopResult(dir) }
    : resumable && isPartial ? { label: result.kind === "run" ? "Run again" : "Resume", call: () => resumeResult(dir) }
    : resumable && failed > 0 ? { label: result.kind === "run" ? "Run again" : "Retry failed runs", call: () => resumeResult(dir, true) }
    : undefined;
  return (
    <>
      <div class="row progress">
        <span class={`badge ${state === "done" && failed > 0 ? "warning" : tones[state]}`} role="status" data-state={state}>{state}</span>
        {result.kind === "run" ? isLive(result) && <progress aria-label="Progress" /> : (
          <>
            {isPartial && <progress aria-label="Progress" max={runs} value={finished} />}
            <span class="quiet">{isPartial && `${whole(finished)} of `}{count(runs, "run")}{failed > 0 && `, ${whole(failed)} failed`}</span>
          </>
        )}
        {next && <button type="button" class={next.label === "Resume" ? "primary" : undefined} aria-disabled={action.busy} onClick={() => act(next.call)}>{next.label}</button>}
      </div>
      {(action.error ?? progress.error ?? (state === "failed" || undefined)) && (
        <div class="trouble stack">
          <ErrorNotice error={action.error} />
          <ErrorNotice error={progress.error} retry={progress.reload} />
          {state === "failed" && <Failure>{result.cause ?? "It has failed."}</Failure>}
        </div>
      )}
    </>
  );
}
