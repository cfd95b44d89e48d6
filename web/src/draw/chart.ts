import { Range, ticks, type Unit, unitFor } from "./axis";
import type { GanttData, Group } from "./data";
import { type Bar, channels, type Heat, penOf, type Scene, sceneOf } from "./scene";

const font = (size: number, weight = "") => `${weight} ${size}px "Liberation Sans", Arial, Helvetica, sans-serif`;
const titleHeight = 22, axisHeight = 24, labelHeight = 18, margin = 14;

export type Box = [x: number, y: number, width: number, height: number];

export interface Panel {
  title: string;
  groups: Group[];
  /** Panels of one kind and as many lanes share theirs. */
  range: Range;
  top: number;
  height: number;
  whole: Scene;
  /** A closer look at some time and lanes, which hides the whole there. */
  close?: Scene & { lanes: [number, number] };
  picked: Bar[];
}

function isLight(color: string): boolean {
  const [red = 0, green = 0, blue = 0] = channels(color);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140;
}

/** A Chart lays out and paints the panels of a Gantt chart, which share their time. Its colours are the page's variables. */
export class Chart {
  readonly unit: Unit;
  readonly time: Range;
  readonly panels: Panel[];
  showsPath = true;
  /** A time that a line shows across all panels. */
  mark?: number;
  width = 0;
  left = 0;
  span = 1;
  private height = 0;
  private readonly pen: CanvasRenderingContext2D;
  private colors = { ink: "", quiet: "", rule: "", accent: "", surface: "" };

  constructor(
    private readonly canvas: HTMLCanvasElement,
    data: GanttData,
    private readonly tallest: (panel: number) => number,
  ) {
    this.pen = penOf(canvas);
    this.unit = unitFor(data.end);
    this.time = new Range(data.begin, data.end, Math.abs(data.end) * 1e-11);
    const ranges = new Map<string, Range>();
    this.panels = data.panels.map((panel) => {
      const key = `${panel.kind} ${panel.lanes}`, range = ranges.get(key) ?? new Range(0, panel.lanes, 1);
      ranges.set(key, range);
      return { title: panel.title, groups: panel.groups ?? [], range, top: 0, height: 0, whole: sceneOf(data, panel), picked: [] };
    });
  }

  layOut(): void {
    const style = getComputedStyle(this.canvas), color = (name: string) => style.getPropertyValue(`--${name}`);
    this.colors = { ink: color("ink"), quiet: color("quiet"), rule: color("rule"), accent: color("accent"), surface: color("surface") };
    this.width = this.canvas.clientWidth;
    this.pen.font = font(12);
    const names = this.panels.flatMap((panel) => panel.groups.map((group) => this.pen.measureText(group.name).width));
    this.left = Math.round(Math.min(Math.max(40, ...names) + 10, this.width / 4));
    this.span = Math.max(1, this.width - margin - this.left);
    let y = 0;
    this.panels.forEach((panel, i) => {
      panel.top = y + titleHeight;
      panel.height = Math.min(Math.max(panel.range.max * 20, 48), this.tallest(i));
      y = panel.top + panel.height + axisHeight;
    });
    this.height = y + labelHeight;
    this.canvas.style.height = `${this.height}px`;
    this.canvas.width = Math.round(this.width * devicePixelRatio);
    this.canvas.height = Math.round(this.height * devicePixelRatio);
  }

  x(seconds: number): number {
    return this.left + this.span * this.time.share(seconds);
  }

  y(panel: Panel, lane: number): number {
    return panel.top + panel.height * panel.range.share(lane);
  }

  /** Returns the scene that shows a point. */
  sceneAt({ close, whole }: Panel, seconds: number, lane: number): Scene {
    return close && seconds >= close.begin && seconds <= close.end && lane >= close.lanes[0] && lane <= close.lanes[1] ? close : whole;
  }

  /** Returns where a bar is drawn, or null if it is out of view. No bar vanishes. */
  box(panel: Panel, bar: Bar): Box | null {
    let left = this.x(bar.start), right = this.x(bar.finish);
    const top = this.y(panel, bar.top), bottom = this.y(panel, bar.top + bar.height);
    if (right < this.left || left > this.left + this.span || bottom < panel.top || top > panel.top + panel.height) return null;
    left = Math.max(left, this.left - 2);
    right = Math.min(right, this.left + this.span + 2);
    const dx = Math.min(0.5, (right - left) / 8);
    const dy = Math.min(1.5, (bottom - top) / 10, bar.critical && this.showsPath ? (bottom - top - 2) / 2 : Infinity);
    return [left + dx, top + dy, Math.max(right - left - 2 * dx, 0.6), bottom - top - 2 * dy];
  }

  paint({ hovered, selection }: { hovered?: Bar; selection?: Box }): void {
    const { pen, colors } = this;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
    pen.textBaseline = "middle";
    for (const panel of this.panels) {
      this.paintFrame(panel);
      this.within([[this.left, panel.top, this.span, panel.height]], () => this.paintPanel(panel, hovered));
    }
    if (this.mark !== undefined) this.paintMark(this.mark);
    this.text(`Time (${this.unit.name})`, this.left + this.span / 2, this.height - labelHeight / 2, "center", colors.ink, font(13));
    if (selection) {
      pen.fillStyle = `${colors.ink}28`;
      pen.fillRect(...selection);
    }
  }

  /** Paints only where an odd number of the boxes lie. */
  private within(boxes: Box[], paint: () => void): void {
    this.pen.save();
    this.pen.beginPath();
    for (const box of boxes) this.pen.rect(...box);
    this.pen.clip("evenodd");
    paint();
    this.pen.restore();
  }

  private paintPanel(panel: Panel, hovered?: Bar): void {
    const { close, whole } = panel, all: Box = [0, 0, this.width, this.height];
    if (close) {
      const across = (seconds: number) => Math.round(Math.max(0, Math.min(this.width, this.x(seconds))));
      const down = (lane: number) => Math.round(Math.max(0, Math.min(this.height, this.y(panel, lane))));
      const [top, bottom] = [down(close.lanes[0]), down(close.lanes[1])], part: Box = [across(close.begin), top, across(close.end) - across(close.begin), bottom - top];
      this.within([all, part], () => this.paintScene(panel, whole, hovered));
      this.within([part], () => this.paintScene(panel, close, hovered));
    } else {
      this.paintScene(panel, whole, hovered);
    }
    for (const bar of panel.picked) {
      const box = this.box(panel, bar);
      if (!box) continue;
      this.paintBar(panel, bar, false);
      for (const [strokeStyle, lineWidth] of [[this.colors.surface, 5], [this.colors.accent, 2.5]] as const) {
        Object.assign(this.pen, { strokeStyle, lineWidth }).strokeRect(box[0] - 1.5, box[1] - 1, box[2] + 3, box[3] + 2);
      }
    }
  }

  private paintScene(panel: Panel, scene: Scene, hovered?: Bar): void {
    if (scene.heat) this.paintHeat(panel, scene, scene.heat);
    if (scene.heat && !this.showsPath) return;
    for (const bar of scene.bars) this.paintBar(panel, bar, bar === hovered);
  }

  private text(words: string, x: number, y: number, textAlign: CanvasTextAlign, fillStyle: string, style = font(12)): void {
    Object.assign(this.pen, { textAlign, fillStyle, font: style });
    this.pen.fillText(words, x, y);
  }

  private rule(x: number, y: number, width: number, height: number, color: string): void {
    this.pen.fillStyle = color;
    this.pen.fillRect(Math.round(x), Math.round(y), width, height);
  }

  private paintFrame(panel: Panel): void {
    const { ink, quiet, rule } = this.colors, bottom = panel.top + panel.height;
    const { heat } = this.sceneAt(panel, this.time.value(0.5), panel.range.value(0.5));
    this.text(panel.title + (heat ? " (aggregated)" : ""), this.left, panel.top - titleHeight / 2 + 1, "left", ink, font(13, "bold"));
    for (const { at, label } of ticks(this.time.from, this.time.to, this.unit, this.span / 120)) {
      this.rule(this.x(at), panel.top, 1, panel.height, rule);
      this.rule(this.x(at), bottom, 1, 5, ink);
      this.text(label, this.x(at), bottom + 14, "center", ink);
    }
    let free = panel.top - 7;
    for (const group of panel.groups) {
      const top = Math.max(this.y(panel, group.first), panel.top), end = Math.min(this.y(panel, group.first + group.lanes), bottom);
      if (end - top >= 5) this.rule(this.left, top, this.span, 1, rule);
      if (end > top && (top + end) / 2 - 7 >= free) {
        this.text(this.fit(group.name, this.left - 8), this.left - 6, (top + end) / 2, "right", quiet);
        free = (top + end) / 2 + 7;
      }
    }
    this.rule(this.left - 1, panel.top, 1, panel.height + 1, ink);
    this.rule(this.left, bottom, this.span, 1, ink);
  }

  private fit(name: string, width: number): string {
    const letters = Array.from(name);
    while (letters.length > 1 && this.pen.measureText(letters.join("")).width > width) {
      letters.splice(Math.floor((letters.length - 1) / 2), 2, "…");
    }
    return letters.join("");
  }

  private paintHeat(panel: Panel, { begin, end }: Scene, { image, columns, rows, lanesPerRow, top }: Heat): void {
    const column = (seconds: number) => (columns * (seconds - begin)) / (end - begin), row = (lane: number) => (lane - top) / lanesPerRow;
    const [from, to] = [Math.max(begin, this.time.from), Math.min(end, this.time.to)];
    const [first, last] = [Math.max(top, panel.range.from), Math.min(top + rows * lanesPerRow, panel.range.to)];
    if (from >= to || first >= last) return;
    const target: Box = [this.x(from), this.y(panel, first), this.x(to) - this.x(from), this.y(panel, last) - this.y(panel, first)];
    this.pen.imageSmoothingEnabled = column(to) - column(from) > target[2];
    this.pen.drawImage(image, column(from), row(first), column(to) - column(from), row(last) - row(first), ...target);
  }

  private paintBar(panel: Panel, bar: Bar, hovered: boolean): void {
    const { pen } = this, onPath = bar.critical && this.showsPath, box = this.box(panel, bar);
    if (!box) return;
    const [x, y, width, height] = box, color = bar.fill ?? (onPath ? bar.kind.critical : bar.kind.color);
    pen.fillStyle = color;
    pen.fillRect(...box);
    // A bar in its owner's colour has only the outline to show that it is on the path.
    if (hovered || (onPath && (bar.fill || (height > 4 && width > 3)))) {
      const bold = bar.fill && height > 6;
      Object.assign(pen, { strokeStyle: this.colors.ink, lineWidth: (bold && onPath ? 2 : 1) + (hovered ? 1 : 0) });
      pen.strokeRect(...box);
    }
    if (height >= 10 && width > 14 && bar.kind.name !== "outage") {
      pen.font = font(Math.min(12, Math.floor(height)));
      if (pen.measureText(bar.name).width < width - 4) this.text(bar.name, x + width / 2, y + height / 2 + 1, "center", isLight(color) ? "#1a1a1a" : "#fff", pen.font);
    }
  }

  private paintMark(at: number): void {
    const { pen, colors } = this, x = Math.round(this.x(at));
    if (x < this.left || x > this.left + this.span) return;
    for (const { top, height } of this.panels) {
      this.rule(x - 2, top, 4, height, colors.surface);
      for (let y = 0; y < height; y += 7) this.rule(x - 1, top + y, 2, Math.min(4, height - y), colors.ink);
      pen.fill(new Path2D(`M${x} ${top + 1}l-4 -5h8z`));
    }
  }
}
