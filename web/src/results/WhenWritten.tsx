import type { ComponentChildren } from "preact";
import type { Result } from "../api/server";
import type { Loaded } from "../api/useLoad";
import { href } from "../shell/router";
import { Empty, Loading } from "../ui/Notice";
import { TakeAway } from "../ui/TakeAway";
import { isLive } from "./hooks";
import { Progress } from "./Progress";

/** Stands in for a view while its result has no folder: it is still being made, or it failed or was stopped before it had one. */
export function WhenWritten({ progress, children }: { progress: Loaded<Result>; children: ComponentChildren }) {
  const result = progress.value;
  if (!result && !progress.error) return <Loading />;
  if (!result || result.readable) return <>{children}</>;
  return (
    <div class="stack">
      <header class="row heading">
        <h1>{result.dir}</h1>
        <Progress progress={progress} />
        {result.scenario && <a class="button" href={href("/setup", { file: result.scenario })}>Edit this scenario</a>}
        <TakeAway command={result.command} />
      </header>
      <Empty>{isLive(result) ? "Its figures will appear here." : "It has left no figures."}</Empty>
    </div>
  );
}
