import "./results.css";
import type { Result } from "../api/server";
import type { Loaded } from "../api/useLoad";
import { useRoute } from "../shell/router";
import { ErrorNotice, Loading } from "../ui/Notice";
import { useAnswer, useProgress } from "./hooks";
import { OneRun } from "./RunView";
import { SearchView } from "./SearchView";
import { StudyView } from "./StudyView";
import { SweepView } from "./SweepView";
import { WhenWritten } from "./WhenWritten";

/** Shows a folder as what it is. With `as=sweep`, a study's own folder is shown as its sweep. */
export function ResultView() {
  const { params } = useRoute();
  const dir = params.get("dir") ?? ".";
  const progress = useProgress(dir);
  return <WhenWritten progress={progress}><Written dir={dir} progress={progress} asSweep={params.get("as") === "sweep"} /></WhenWritten>;
}

function Written({ dir, progress, asSweep }: { dir: string; progress: Loaded<Result>; asSweep: boolean }) {
  const folder = useAnswer("folder", { dir });
  switch (folder.value?.kind) {
    case undefined:
      return folder.error ? <ErrorNotice error={folder.error} retry={folder.reload} /> : <Loading />;
    case "run":
      return <OneRun dir={dir} id="0" progress={progress} />;
    case "search":
      return <SearchView dir={dir} folder={folder.value} />;
    case "study":
      return asSweep ? <SweepView dir={dir} progress={progress} whole={dir} /> : <StudyView dir={dir} progress={progress} />;
    case "sweep":
      return <SweepView dir={dir} progress={progress} whole={folder.value.whole} />;
  }
}
