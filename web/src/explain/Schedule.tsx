import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { asError } from "../api/http";
import type { Chart } from "../draw/chart";
import type { GanttData, TaskName } from "../draw/data";
import { Gantt } from "../draw/gantt";
import { sceneOf } from "../draw/scene";
import { setParams, useParam, useRoute } from "../shell/router";
import { ErrorNotice } from "../ui/Notice";
import { ask, type Mark, type Runs, type WholeChart } from "./api";
import { follow } from "./follow";

interface Props {
  runs: Runs;
  whole: WholeChart;
  mark?: Mark | null;
  /** The bars to outline. */
  picked?: GanttData;
  onPick: (task: TaskName) => void;
}

/** The parameters of the address that say what is in view. */
function viewOf({ time, panels }: Chart): { from?: number; to?: number; lanes: string[] } {
  const power = Math.floor(Math.log10(time.length)) - 4, round = (x: number) => Number(`${Math.round(x / 10 ** power)}e${power}`);
  const lanes = panels.every(({ range }) => range.isWhole) ? [] : panels.map(({ range }) => `${+range.from.toFixed(2)},${+range.to.toFixed(2)}`);
  return time.isWhole ? { from: undefined, to: undefined, lanes } : { from: round(time.from), to: round(time.to), lanes };
}

function showView({ time, panels }: Chart, params: URLSearchParams): void {
  const number = (text: string | null | undefined, fallback: number) => (text && Number.isFinite(Number(text)) ? Number(text) : fallback);
  time.show(number(params.get("from"), time.min), number(params.get("to"), time.max));
  panels.forEach(({ range }, i) => {
    const [top, bottom] = params.getAll("lanes")[i]?.split(",") ?? [];
    range.show(number(top, range.min), number(bottom, range.max));
  });
}

const viewText = (params: URLSearchParams) => JSON.stringify(["from", "to", "lanes"].map((name) => params.getAll(name)));

/** Is a Gantt chart with its legend and controls. What is in view is in the address. */
export function Schedule({ runs, whole, mark, picked, onPick }: Props) {
  const { params } = useRoute();
  const [path, setPath] = useParam("path", "1");
  const [fetching, setFetching] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const canvas = useRef<HTMLCanvasElement>(null), tooltip = useRef<HTMLDivElement>(null), output = useRef<HTMLOutputElement>(null);
  const live = useRef<{ gantt: Gantt; catchUp: () => void; shown?: string }>();

  useLayoutEffect(() => {
    if (!canvas.current || !tooltip.current || !output.current) return;
    const leaving = new AbortController(), { panels } = whole.data;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const onView = () => {
      catchUp();
      clearTimeout(timer);
      timer = setTimeout(() => {
        setParams(viewOf(gantt.chart));
        state.shown = viewText(new URLSearchParams(location.hash.split("?")[1]));
      }, 150);
    };
    const tallest = (i: number) => (panels[i]?.kind !== panels[0]?.kind ? 120 : runs.b === undefined ? 320 : Math.max(130, (innerHeight - 490) / 2));
    const gantt = new Gantt({ canvas: canvas.current, tooltip: tooltip.current, output: output.current, tallest, onView, onPick }, whole.data);
    const catchUp = follow(
      gantt,
      (query) => ask("window", { ...runs, ...query, color: whole.asked }, leaving.signal),
      (busy, thrown) => {
        if (!leaving.signal.aborted) setFetching({ busy, error: thrown === undefined ? undefined : asError(thrown) });
      },
    );
    const state: NonNullable<typeof live.current> = (live.current = { gantt, catchUp });
    setFetching({ busy: false });
    return () => {
      clearTimeout(timer);
      leaving.abort();
      gantt.stop();
    };
  }, [whole]);

  useLayoutEffect(() => {
    const state = live.current;
    if (!state || state.shown === viewText(params)) return;
    state.shown = viewText(params);
    showView(state.gantt.chart, params);
    state.gantt.refresh();
    state.catchUp();
  }, [whole, viewText(params)]);

  useEffect(() => {
    const gantt = live.current?.gantt;
    if (!gantt) return;
    Object.assign(gantt.chart, { showsPath: path !== "0", mark: mark?.at });
    gantt.chart.panels.forEach((panel, i) => (panel.picked = picked?.panels[i] ? sceneOf(picked, picked.panels[i]).bars : []));
    gantt.paint();
  }, [whole, path, mark, picked]);

  return (
    <figure class="schedule" aria-busy={fetching.busy}>
      <div class="row small">
        <label class="check quiet">
          Colour
          <select name="color" value={whole.coloring} onChange={(event) => setParams({ color: event.currentTarget.value })}>
            {whole.colorings.map((name) => <option key={name} value={name}>{name === "none" ? name : `by ${name}`}</option>)}
          </select>
        </label>
        <label class="check quiet grow"><input type="checkbox" checked={path !== "0"} onChange={(event) => setPath(event.currentTarget.checked ? "1" : "0")} />Critical path</label>
        <output ref={output} class="quiet" aria-label="Time in view" />
        <span class="segments">
          <button type="button" aria-label="Zoom in" onClick={() => live.current?.gantt.zoom(2)}>+</button>
          <button type="button" aria-label="Zoom out" onClick={() => live.current?.gantt.zoom(0.5)}>−</button>
          <button type="button" onClick={() => live.current?.gantt.reset()}>Reset</button>
        </span>
      </div>
      <ErrorNotice error={fetching.error} retry={() => live.current?.catchUp()} />
      <ul class="keys small" aria-label="Legend">
        {whole.keys.map(({ name, color, outlined }, i) => <li key={i}><i class={outlined ? "dot outlined" : "dot"} style={outlined ? undefined : { background: color }} />{name}</li>)}
        {mark && <li><i class="dashes" />{mark.label}</li>}
      </ul>
      <canvas ref={canvas} tabIndex={0} role="application" aria-label="Gantt chart" aria-describedby="schedule-help" />
      <div ref={tooltip} role="tooltip" aria-live="polite" hidden />
      <figcaption id="schedule-help" class="quiet small">
        Click a bar for its task. Drag, or turn the wheel with Ctrl, to zoom; drag with Shift to move. Keys: <kbd>+</kbd> <kbd>-</kbd> zoom time, <kbd>]</kbd> <kbd>[</kbd> zoom
        lanes, arrows move, <kbd>0</kbd> resets, <kbd>n</kbd> <kbd>p</kbd> step through the bars, and <kbd>Enter</kbd> picks one.
      </figcaption>
    </figure>
  );
}
