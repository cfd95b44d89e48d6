import "./results.css";
import type { Result } from "../api/server";
import type { Loaded } from "../api/useLoad";
import { href, useRoute } from "../shell/router";
import { Empty, ErrorNotice, Loading } from "../ui/Notice";
import { TakeAway } from "../ui/TakeAway";
import { isLive, useAnswer, useProgress } from "./hooks";
import { Progress } from "./Progress";
import { OneRun } from "./RunView";
import { SearchView } from "./SearchView";
import { StudyView } from "./StudyView";
import { SweepView } from "./SweepView";

/** Shows a folder as what it is. With `as=sweep`, a study's own folder is shown as its sweep. */
export function ResultView() {
  const { params } = useRoute();
  const dir = params.get("dir") ?? ".";
  const progress = useProgress(dir);
  if (progress.value && !progress.value.readable) return <Unwritten result={progress.value} progress={progress} />;
  if (!progress.value && !progress.error) return <Loading />;
  return <Written dir={dir} progress={progress} asSweep={params.get("as") === "sweep"} />;
}

function Written({ dir, progress, asSweep }: { dir: string; progress: Loaded<Result>; asSweep: boolean }) {
  const folder = useAnswer("folder", { dir });
  switch (folder.value?.kind) {
    case undefined:
      return folder.error ? <ErrorNotice error={folder.error} retry={folder.reload} /> : <Loading />;
    case "run":
      return <OneRun dir={dir} id="0" />;
    case "search":
      return <SearchView dir={dir} folder={folder.value} />;
    case "study":
      return asSweep ? <SweepView dir={dir} progress={progress} /> : <StudyView dir={dir} progress={progress} />;
    case "sweep":
      return <SweepView dir={dir} progress={progress} />;
  }
}

/** Is a result that has no folder: it is still being made, or it failed or was stopped before it had one. */
function Unwritten({ result, progress }: { result: Result; progress: Loaded<Result> }) {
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
