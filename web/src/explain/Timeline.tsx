import "./explain.css";
import { useEffect } from "preact/hooks";
import { useLoad } from "../api/useLoad";
import type { GanttData, TaskName } from "../draw/data";
import { setParams, useRoute } from "../shell/router";
import { Empty, ErrorNotice, Loading } from "../ui/Notice";
import { ask, type Mark, type Runs, type Task } from "./api";
import { Schedule } from "./Schedule";
import { lifeOf, TaleOf } from "./TaleOf";
import { TaskSearch } from "./TaskSearch";
import { taskName } from "./words";

/** Puts a task in the address. With `reveal`, the chart goes to it if it is hard to see. */
export function pickTask({ job, task }: TaskName, reveal = true): void {
  setParams({ job, task, reveal: reveal ? 1 : undefined });
}

/** Returns the flags that give a figure the timeline's colours and time. Only numbers and plain words go from the address into a command. */
export function flagsInView(params: URLSearchParams): { flags: Record<string, string>; words: string[] } {
  const given = ["color", "from", "to"].map((name) => [name, params.get(name) ?? ""] as const).filter(([, value]) => /^\w[\w.+-]*$/.test(value));
  return { flags: Object.fromEntries(given), words: given.map(([name, value]) => `--${name} ${value}`) };
}

/** Returns the time from when a task was first ready to its last end, and a margin. */
function timeOf({ tales }: Task, whole: GanttData): [from: number, to: number] | undefined {
  const times = tales.flatMap(({ story }) => (story ? [story.ready ?? story.submit, ...story.attempts.map(({ finish }) => finish)] : []));
  const [first, last] = [Math.min(...times), Math.max(...times)], margin = (last - first) / 2 || (whole.end - whole.begin) / 1000;
  return times.length === 0 ? undefined : [Math.max(whole.begin, first - margin), Math.min(whole.end, last + margin)];
}

function zoomTo([from, to]: [number, number]): void {
  setParams({ from: Number(from.toPrecision(12)), to: Number(to.toPrecision(12)), lanes: [] });
}

/**
 * Is the Gantt chart of a run, or of two on one clock, beside the story of the task that is picked.
 * It keeps its state in the parameters from, to, lanes, color, path, job and task.
 */
export function Timeline({ runs, mark }: { runs: Runs; mark?: Mark | null }) {
  return <OfRuns key={JSON.stringify(runs)} runs={runs} mark={mark} />;
}

function OfRuns({ runs, mark }: { runs: Runs; mark?: Mark | null }) {
  const { params } = useRoute();
  const [color, job, name] = [params.get("color") ?? "", params.get("job") ?? "", params.get("task") ?? ""];
  const chart = useLoad(async (signal) => ({ ...(await ask("chart", { ...runs, color }, signal)), asked: color }), [color]);
  const told = useLoad(async (signal) => (name ? { ...(await ask("task", { ...runs, color, job, task: name }, signal)), job, name } : undefined), [color, job, name]);
  const whole = chart.value, task = name && !told.error ? told.value : undefined, time = task && whole && timeOf(task, whole.data);

  useEffect(() => {
    if (!params.has("reveal") || !time || task.job !== job || task.name !== name) return;
    setParams({ reveal: undefined });
    const [from, to] = [Number(params.get("from") ?? whole.data.begin), Number(params.get("to") ?? whole.data.end)], length = time[1] - time[0];
    if (length < (to - from) / 50 || time[0] + length / 4 < from || time[1] - length / 4 > to) zoomTo(time);
  });

  if (!whole) {
    const retry = color ? () => setParams({ color: undefined }) : chart.reload;
    return <section class="card">{chart.error ? <ErrorNotice error={chart.error} retry={retry} /> : <Loading>Reading the schedule…</Loading>}</section>;
  }
  const scale = Math.max(0, ...(task?.tales.map((tale) => lifeOf(tale).reduce((sum, { seconds }) => sum + seconds, 0)) ?? []));
  return (
    <div class="timeline">
      <section class="card" aria-label="Timeline" aria-busy={chart.loading}>
        <ErrorNotice error={chart.error} retry={chart.reload} />
        {whole.data.panels.length === 0
          ? <Empty>There is nothing to draw: no task, transfer or VM took any time.</Empty>
          : <Schedule runs={runs} whole={whole} mark={mark} picked={task?.bars} onPick={(picked) => pickTask(picked, false)} />}
      </section>
      <section class="card stack small task" aria-label="Task" aria-busy={told.loading}>
        <TaskSearch runs={runs} onPick={pickTask} />
        {!name && <Empty>Pick a task to see what it waited for, where its data came from, and the broker's note.</Empty>}
        {name && (
          <div class="row">
            <h2 class="grow" aria-live="polite">{task ? taskName(task.job, task.name) : taskName(job, name)}</h2>
            {time && <button type="button" class="plain" onClick={() => zoomTo(time)}>Zoom to it</button>}
            <button type="button" class="plain" aria-label="Close the task" onClick={() => setParams({ job: undefined, task: undefined })}>✕</button>
          </div>
        )}
        {name && <ErrorNotice error={told.error} retry={told.reload} />}
        {name && !task && told.loading && <Loading />}
        {task?.tales.map((tale) => <TaleOf key={tale.title} tale={tale} scale={scale} onPick={pickTask} />)}
        {task && <details><summary>As a command</summary><pre>{task.command}</pre></details>}
      </section>
    </div>
  );
}
