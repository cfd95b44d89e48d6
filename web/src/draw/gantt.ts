// A Gantt chart's answers to the pointer and the keys. Users' text goes only into textContent and onto the canvas.
import { reading } from "./axis";
import { type Box, Chart, type Panel } from "./chart";
import type { GanttData, TaskName } from "./data";
import type { Bar } from "./scene";
import { barAt, describeBar, describeCell, type Place, sceneUnder, showTooltip } from "./tooltip";

export interface Parts {
  canvas: HTMLCanvasElement;
  tooltip: HTMLElement;
  /** Gets the time that is in view. */
  output: HTMLElement;
  /** The most pixels that a panel may be high. */
  tallest: (panel: number) => number;
  /** Is called after the user may have moved or zoomed. */
  onView?: () => void;
  /** With this, a click on an aggregate zooms in. */
  onPick?: (task: TaskName) => void;
}

/** A drag must go so many pixels to be meant. */
const leastDrag = 12;

export class Gantt {
  readonly chart: Chart;
  private drag?: Place & { moves: boolean };
  private lastPanel?: Panel;
  /** The bar that the keys have stepped to. */
  private cursor?: Bar;
  private readonly life = new AbortController();

  private readonly keys: Record<string, (() => void) | undefined> = {
    "+": () => this.zoom(2), "=": () => this.zoom(2), "-": () => this.zoom(0.5), 0: () => this.reset(),
    ArrowLeft: () => this.change(() => this.chart.time.move(-0.2)), ArrowRight: () => this.change(() => this.chart.time.move(0.2)),
    ArrowUp: () => this.change(() => this.lastPanel?.range.move(-0.2)), ArrowDown: () => this.change(() => this.lastPanel?.range.move(0.2)),
    "]": () => this.change(() => this.lastPanel?.range.zoom(2, 0.5)), "[": () => this.change(() => this.lastPanel?.range.zoom(0.5, 0.5)),
    n: () => this.step(1), p: () => this.step(-1), Escape: () => this.refresh(),
    Enter: () => {
      if (this.cursor?.of) this.parts.onPick?.(this.cursor.of);
    },
  };

  constructor(
    private readonly parts: Parts,
    data: GanttData,
  ) {
    const { canvas } = parts, { signal } = this.life;
    this.chart = new Chart(canvas, data, parts.tallest);
    this.lastPanel = this.chart.panels[0];
    const on = <K extends keyof HTMLElementEventMap>(type: K, handle: (event: HTMLElementEventMap[K]) => void) => canvas.addEventListener(type, handle, { signal, passive: false });
    on("pointerdown", (event) => this.press(event));
    on("pointermove", (event) => (this.drag ? this.dragTo(this.drag, this.within(event, this.drag.panel)) : this.hover(event)));
    on("pointerup", (event) => this.release(event));
    on("pointercancel", () => this.change(() => (this.drag = undefined)));
    on("pointerleave", () => this.refresh());
    on("blur", () => this.refresh());
    on("dblclick", () => this.reset());
    on("wheel", (event) => this.turnWheel(event));
    on("keydown", (event) => {
      const act = this.keys[event.key];
      if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    });
    const fit = () => this.change(() => this.chart.layOut());
    for (const type of ["resize", "themechange"]) addEventListener(type, fit, { signal });
    this.chart.layOut();
    if (this.chart.width !== canvas.clientWidth) this.chart.layOut(); // its height has brought a scroll bar
    this.refresh();
  }

  stop(): void {
    this.life.abort();
  }

  zoom(factor: number): void {
    this.change(() => this.chart.time.zoom(factor, 0.5));
  }

  reset(): void {
    this.change(() => {
      for (const range of [this.chart.time, ...this.chart.panels.map((panel) => panel.range)]) range.show(range.min, range.max);
    });
  }

  /** Paints anew, without a tooltip. */
  refresh(): void {
    this.parts.tooltip.hidden = true;
    this.cursor = undefined;
    this.paint();
  }

  paint(state: { hovered?: Bar; selection?: Box } = { hovered: this.cursor }): void {
    const { time, unit } = this.chart;
    this.chart.paint(state);
    this.parts.output.textContent = `${reading(time.from, time.length, unit)} to ${reading(time.to, time.length, unit)}`;
  }

  private change(action: () => unknown): void {
    action();
    this.refresh();
    this.parts.onView?.();
  }

  private point(event: MouseEvent): { x: number; y: number } {
    const corner = this.parts.canvas.getBoundingClientRect();
    return { x: event.clientX - corner.left, y: event.clientY - corner.top };
  }

  private within(event: MouseEvent, panel: Panel): Place {
    const { x, y } = this.point(event), clamp = (share: number) => Math.max(0, Math.min(1, share));
    return { panel, x, y, across: clamp((x - this.chart.left) / this.chart.span), down: clamp((y - panel.top) / panel.height) };
  }

  private locate(event: MouseEvent): Place | undefined {
    const { x, y } = this.point(event), { panels, left, span } = this.chart;
    const panel = panels.find(({ top, height }) => y >= top && y <= top + height && x >= left && x <= left + span);
    return panel && this.within(event, panel);
  }

  private hover(event: MouseEvent): void {
    const { chart } = this, place = this.locate(event), hovered = place && barAt(chart, place), scene = place && sceneUnder(chart, place);
    const lines = hovered ? describeBar(hovered, chart.unit) : place && scene?.heat ? describeCell(chart, place, scene, scene.heat) : [];
    showTooltip(this.parts.tooltip, lines, event.clientX, event.clientY);
    this.parts.canvas.style.cursor = hovered?.of && this.parts.onPick ? "pointer" : "";
    this.paint({ hovered });
  }

  private press(event: PointerEvent): void {
    const place = event.button === 0 && this.locate(event);
    if (!place) return;
    this.drag = { ...place, moves: event.shiftKey };
    this.lastPanel = place.panel;
    this.parts.tooltip.hidden = true;
    this.parts.canvas.setPointerCapture(event.pointerId);
  }

  /** Returns the shares that a drag selects: all of an axis along which it has not gone far enough. */
  private selected(from: Place, to: Place): [left: number, right: number, top: number, bottom: number] {
    const between = (a: number, b: number, pixels: number): [number, number] => (Math.abs(a - b) * pixels >= leastDrag ? [Math.min(a, b), Math.max(a, b)] : [0, 1]);
    return [...between(from.across, to.across, this.chart.span), ...between(from.down, to.down, to.panel.height)];
  }

  private dragTo(drag: Place & { moves: boolean }, to: Place): void {
    const { chart } = this, { panel } = to;
    if (drag.moves) {
      this.change(() => {
        chart.time.move(drag.across - to.across);
        panel.range.move(drag.down - to.down);
      });
      Object.assign(drag, to);
      return;
    }
    const [left, right, top, bottom] = this.selected(drag, to);
    if (right - left === 1 && bottom - top === 1) this.paint();
    else this.paint({ selection: [chart.left + left * chart.span, panel.top + top * panel.height, (right - left) * chart.span, (bottom - top) * panel.height] });
  }

  private release(event: PointerEvent): void {
    const { drag, chart: { time } } = this;
    this.drag = undefined;
    if (drag && !drag.moves) {
      const to = this.within(event, drag.panel), [left, right, top, bottom] = this.selected(drag, to), { range } = drag.panel;
      if (Math.hypot(to.x - drag.x, to.y - drag.y) < leastDrag) {
        this.click(to);
      } else {
        this.change(() => {
          time.show(time.value(left), time.value(right));
          range.show(range.value(top), range.value(bottom));
        });
      }
    }
    this.hover(event);
  }

  private click(place: Place): void {
    const { onPick } = this.parts, task = barAt(this.chart, place)?.of;
    if (task) onPick?.(task);
    else if (onPick && sceneUnder(this.chart, place).heat) this.change(() => this.chart.time.zoom(8, place.across));
  }

  private turnWheel(event: WheelEvent): void {
    const place = (event.ctrlKey || event.metaKey) && this.locate(event);
    if (!place) return;
    event.preventDefault();
    this.change(() => this.chart.time.zoom(2 ** Math.max(-0.5, Math.min(0.5, -event.deltaY / 50)), place.across));
    this.hover(event);
  }

  /** Goes to the next or the previous bar in view: by their starts, and then to the next panel. */
  private step(by: 1 | -1): void {
    const { chart } = this;
    const stops = chart.panels.flatMap((panel) =>
      (panel.close ?? panel.whole).bars.filter((bar) => chart.box(panel, bar)).sort((a, b) => a.start - b.start || a.top - b.top).map((bar) => ({ panel, bar })),
    );
    const now = stops.findIndex(({ bar }) => bar === this.cursor), stop = stops.at(now < 0 ? Math.min(by, 0) : (now + by) % stops.length);
    const box = stop && chart.box(stop.panel, stop.bar), corner = this.parts.canvas.getBoundingClientRect();
    if (!stop || !box) return;
    [this.cursor, this.lastPanel] = [stop.bar, stop.panel];
    showTooltip(this.parts.tooltip, describeBar(stop.bar, chart.unit), corner.left + box[0], corner.top + Math.min(box[1] + box[3], stop.panel.top + stop.panel.height));
    this.paint();
  }
}
