import type { Query } from "../api/http";
import type { GanttData } from "../draw/data";
import type { Gantt } from "../draw/gantt";
import { sceneOf } from "../draw/scene";

/** The share of the view that is fetched beyond each of its ends, for the next move. */
const overhang = 0.25;

/**
 * Returns what to call when the view of a chart has changed. It fetches the bars, or a finer aggregate, of what is
 * in view. One request is under way at a time, and meanwhile the chart stretches what it has.
 */
export function follow(gantt: Gantt, fetchWindow: (query: Query) => Promise<GanttData>, onState: (busy: boolean, thrown?: unknown) => void): () => void {
  const { chart } = gantt, { time } = chart;
  const panels = chart.panels.filter(({ whole }) => whole.heat);
  let busy = false, fetchedLength = 0;

  const isServed = () =>
    panels.every(({ close, range }) => {
      const slack = time.length * 1e-6;
      if (!close || close.begin > time.from + slack || close.end < time.to - slack || close.lanes[0] > range.from || close.lanes[1] < range.to) return false;
      return !close.heat || (Math.abs(Math.log2(time.length / fetchedLength)) < 0.25 && close.lanes[1] - close.lanes[0] <= range.length + 2);
    });

  async function fetchView(): Promise<void> {
    const { length } = time, lanes = chart.panels.map(({ range }): [number, number] => [Math.floor(range.from), Math.ceil(range.to)]);
    const [from, to] = [Math.max(time.min, time.value(-overhang)), Math.min(time.max, time.value(1 + overhang))];
    const data = await fetchWindow({ from, to, columns: Math.round((chart.span * (to - from)) / length), lanes: lanes.map(String) });
    fetchedLength = length;
    chart.panels.forEach((panel, i) => {
      const answer = data.panels[i];
      if (answer && lanes[i] && panel.whole.heat) panel.close = { ...sceneOf(data, answer), lanes: lanes[i] };
    });
    gantt.paint();
  }

  let changes = 0;
  function catchUp(): void {
    if (busy) return;
    if (time.isWhole && panels.every(({ range }) => range.isWhole)) {
      if (panels.some(({ close }) => close)) {
        for (const panel of panels) panel.close = undefined;
        gantt.paint();
      }
    } else if (!isServed()) {
      const seen = changes;
      onState((busy = true));
      fetchView().then(
        () => {
          onState((busy = false));
          if (changes !== seen) catchUp();
        },
        (thrown: unknown) => onState((busy = false), thrown),
      );
    }
  }
  return () => {
    changes++;
    catchUp();
  };
}
