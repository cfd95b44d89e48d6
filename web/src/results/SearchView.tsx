// The folder of `simrun tune`.
import { useLayoutEffect } from "preact/hooks";
import { href, setParams, useRoute } from "../shell/router";
import { Notice } from "../ui/Notice";
import { Copyable, TakeAway } from "../ui/TakeAway";
import type { Folder } from "./api";
import { useProgress } from "./hooks";
import { Parts } from "./parts";
import { SweepView } from "./SweepView";

export function SearchView({ dir, folder }: { dir: string; folder: Folder }) {
  const { best, parts } = folder;
  const judged = parts?.find((part) => part.name === "judged");
  const aim = best?.metric === undefined ? undefined : { metric: best.metric, [best.higher_is_better ? "maximize" : "minimize"]: best.metric };
  const lacksAim = !useRoute().params.has("metric") && aim !== undefined;
  useLayoutEffect(() => {
    if (lacksAim) setParams(aim);
  }, [lacksAim]);
  return (
    <div class="stack">
      <header class="row heading">
        <h1 class="grow">The search {dir}</h1>
        {best && <a class="button" href={href("/setup", { file: best.path })}>Edit the winning scenario</a>}
        <TakeAway command={best?.command} scenario={best?.text} />
      </header>
      {best ? <div class="card winner"><Copyable label={`The winner, ${best.path}`} text={best.text} /></div>
        : <Notice kind="warning">The search has not ended, so it has no winner yet. The command that began it goes on.</Notice>}
      <Parts title="Its sweeps" parts={parts} choices={aim} />
      {judged && (
        <>
          <Notice>
            <span>
              Below are the defaults and the winner, on repeats that the search has not seen.{" "}
              {aim ? <>It was tuned for <strong>{aim.metric}</strong>, and may lose on other metrics.</>
                : <>The folder does not say which metric was tuned, so <strong>pick that metric</strong>: the winner may lose on others.</>}{" "}
              If more than a broker's parameters were tuned, group by <code>set</code>.
            </span>
          </Notice>
          <Judged dir={judged.dir} />
        </>
      )}
    </div>
  );
}

function Judged({ dir }: { dir: string }) {
  return <SweepView dir={dir} progress={useProgress(dir)} />;
}
