import "uplot/dist/uPlot.min.css";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { href, navigate, useParam } from "../shell/router";
import { useTheme } from "../shell/theme";
import { whole } from "../ui/format";
import type { Chart, Metric } from "./api";
import { fitNames, rangeAcross, rangeUp, tickText, valuesOf } from "./axes";
import { axisTitle, rounded } from "./format";
import { nearest, paint, type Spot } from "./paint";
import { Swatch } from "./Swatch";

const height = 290;

/** What uPlot's callbacks draw. New data only changes this, so the canvas stays. */
interface Scene { chart: Chart; title: string; showsRuns: boolean; spots: Spot[] }

function create(parent: HTMLElement, scene: Scene, isLog: boolean): uPlot {
  const color = (name: string) => () => getComputedStyle(parent).getPropertyValue(name);
  const font = `12px ${color("--sans")()}`;
  const axis = { stroke: color("--quiet"), font, labelFont: font, labelSize: 18, ticks: { stroke: color("--rule"), width: 1, size: 4 }, grid: { stroke: color("--rule"), width: 1 } };
  const positions = () => [...(scene.chart.scale.positions ?? [])];
  return new uPlot({
    width: parent.clientWidth,
    height,
    padding: [8, 8, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    series: [{}, { paths: () => null, points: { show: false } }],
    scales: {
      x: { time: false, range: () => rangeAcross(scene.chart) },
      // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- uPlot's enum exists only in its types; 3 is logarithmic
      y: { distr: isLog ? 3 : 1, range: () => rangeUp(scene.chart, scene.showsRuns, isLog) },
    },
    axes: [
      {
        ...axis, size: 26, grid: { show: false }, label: () => scene.chart.scale.label, splits: positions,
        values: (plot) => fitNames(scene.chart.scale.names ?? [], positions().map((x) => plot.valToPos(x, "x")), plot.width - 90),
      },
      {
        ...axis, label: () => scene.title,
        values: (_, splits: (number | null)[]) => splits.map((value) => (value === null ? null : tickText(value))),
        size: (_, values: (string | null)[] | null) => 16 + 7 * Math.max(5, ...(values ?? []).map((text) => text?.length ?? 0)),
      },
    ],
    hooks: { draw: [(plot) => { scene.spots = paint(plot, scene.chart, scene.showsRuns); }] },
  }, [[0, 1], [1, 1]], parent);
}

export function MeansChart({ dir, chart, metric }: { dir: string; chart: Chart; metric: Metric }) {
  const [runs, setRuns] = useParam("runs", "shown");
  const [scale, setScale] = useParam("scale", "linear");
  const showsRuns = runs === "shown";
  const canLog = valuesOf(chart, true).every((value) => value > 0);
  const isLog = scale === "log" && canLog;
  const theme = useTheme();
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  const scene = useRef<Scene>({ chart, title: "", showsRuns, spots: [] }).current;
  const [pointed, setPointed] = useState<Spot>();
  Object.assign(scene, { chart, title: axisTitle(metric), showsRuns });
  useLayoutEffect(() => {
    const parent = frame.current;
    if (!parent) return;
    const made = (plot.current = create(parent, scene, isLog));
    const observer = new ResizeObserver(() => made.setSize({ width: parent.clientWidth, height }));
    observer.observe(parent);
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [isLog]);
  useLayoutEffect(() => {
    plot.current?.setData([[0, 1], [1, 1]]); // which asks for the ranges anew, and draws
    setPointed(undefined);
  }, [chart, showsRuns, theme]);
  const spotAt = (event: MouseEvent) => {
    const area = plot.current?.over.getBoundingClientRect();
    return area && nearest(scene.spots, event.clientX - area.left, event.clientY - area.top);
  };
  const open = (spot: Spot | undefined) => {
    if (spot && "dot" in spot) navigate(href("/run", { dir, run: spot.dot.run }));
  };
  return (
    <figure class="means">
      <div class="row small">
        <div class="row grow legend">{chart.scale.label && chart.lines.map((line) => <span key={line.name}><Swatch color={line.color} />{line.name}</span>)}</div>
        <label class="check"><input type="checkbox" checked={showsRuns} onChange={() => setRuns(showsRuns ? "hidden" : "shown")} />Runs as points</label>
        <label class="check"><input type="checkbox" checked={isLog} disabled={!canLog} onChange={() => setScale(isLog ? "linear" : "log")} />Log scale</label>
      </div>
      <div class="canvas" style={{ height, cursor: pointed && "dot" in pointed ? "pointer" : undefined }}
        onMouseMove={(event) => setPointed(spotAt(event))} onMouseLeave={() => setPointed(undefined)} onClick={(event) => open(spotAt(event))}>
        <div ref={frame} role="img" aria-label={`${metric.title}: means with 95% intervals. The tables below have the numbers and the runs.`} />
        {pointed && plot.current && <Tip spot={pointed} chart={chart} unit={metric.unit} area={plot.current.over} />}
      </div>
      <figcaption class="quiet small">{caption(chart, showsRuns)}</figcaption>
    </figure>
  );
}

function caption({ lines, scale, all_dots, all_lines, all_places }: Chart, showsRuns: boolean): string {
  const dots = lines.reduce((sum, line) => sum + (line.dots?.length ?? 0), 0);
  const places = scale.positions?.length ?? 0;
  return [
    "Means with 95% intervals, on the instances that the brokers share.",
    showsRuns && "A point is a run: click to open it.",
    showsRuns && dots < all_dots && `${whole(dots)} of ${whole(all_dots)} points are shown, evenly by rank and with the extremes.`,
    lines.length < all_lines && `Only the first ${lines.length} of ${whole(all_lines)} brokers are shown.`,
    places < all_places && `Of ${whole(all_places)} values, ${places} evenly spread ones are shown.`,
  ].filter(Boolean).join(" ");
}

function Tip({ spot, chart, unit, area }: { spot: Spot; chart: Chart; unit: string; area: HTMLElement }) {
  const { label, names } = chart.scale;
  const at = { left: area.offsetLeft + spot.x, top: area.offsetTop + spot.y };
  return (
    <div class="pointed" style={at}>
      <div class={spot.x > area.clientWidth / 2 ? "tip left" : "tip"}>
        <strong>{spot.line.name}</strong>
        {label && <div class="quiet">{label} = {names?.[spot.place]}</div>}
        {"dot" in spot ? <div>Run {spot.dot.run}: {rounded(spot.dot.value)} {unit}</div> : (
          <div>Mean {rounded(spot.mean.mean)} {unit}{spot.mean.low !== null && ` [${rounded(spot.mean.low)}, ${rounded(spot.mean.high)}]`}, n = {spot.mean.n}</div>
        )}
      </div>
    </div>
  );
}
