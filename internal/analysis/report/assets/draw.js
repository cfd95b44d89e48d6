
const ink = "#1a1a1a", quiet = "#5c6269", faint = "#e6e6e6";
const font = (size, weight = "") => `${weight} ${size}px "Liberation Sans", Arial, Helvetica, sans-serif`;
const titleHeight = 22, axisHeight = 24, labelHeight = 18, margin = 14;

// A Chart lays out and paints the panels of a Gantt chart, which share their time.
class Chart {
  constructor(canvas, data) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.unit = unitFor(data.end);
    this.time = new Range(data.begin, data.end, Math.abs(data.end) * 1e-11);
    this.showsPath = true;
    this.panels = data.panels.map((panel) => ({
      ...panel,
      range: new Range(0, panel.lanes, 1),
      bars: barsOf(panel.bars, data.kinds, data.fills),
      heat: panel.heat && heatOf(panel.heat, data.kinds),
    }));
  }

  layOut() {
    this.width = this.canvas.clientWidth;
    this.pen.font = font(12);
    const names = this.panels.flatMap((panel) => panel.groups.map((group) => this.pen.measureText(group.name).width));
    this.left = Math.round(Math.min(Math.max(40, ...names) + 10, this.width / 4));
    this.span = Math.max(1, this.width - margin - this.left);
    let y = 0;
    for (const panel of this.panels) {
      panel.top = y + titleHeight;
      panel.height = Math.min(Math.max(panel.lanes * 20, 48), this.panels.length > 1 ? 440 : 600);
      y = panel.top + panel.height + axisHeight;
    }
    this.height = y + labelHeight;
    this.canvas.style.height = `${this.height}px`;
    this.canvas.width = Math.round(this.width * devicePixelRatio);
    this.canvas.height = Math.round(this.height * devicePixelRatio);
  }

  x(seconds) {
    return this.left + this.span * this.time.share(seconds);
  }

  y(panel, lane) {
    return panel.top + panel.height * panel.range.share(lane);
  }

  // box returns where a bar is drawn, or null if it is out of view. No bar vanishes.
  box(panel, bar) {
    let left = this.x(bar.start), right = this.x(bar.finish);
    const top = this.y(panel, bar.top), bottom = this.y(panel, bar.top + bar.height);
    if (right < this.left || left > this.left + this.span || bottom < panel.top || top > panel.top + panel.height) return null;
    left = Math.max(left, this.left - 2);
    right = Math.min(right, this.left + this.span + 2);
    const dx = Math.min(0.5, (right - left) / 8);
    const dy = Math.min(1.5, (bottom - top) / 10, bar.critical && this.showsPath ? (bottom - top - 2) / 2 : Infinity);
    return [left + dx, top + dy, Math.max(right - left - 2 * dx, 0.6), bottom - top - 2 * dy];
  }

  paint({ hovered, selection }) {
    const { pen } = this;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
    pen.textBaseline = "middle";
    for (const panel of this.panels) {
      this.paintFrame(panel);
      pen.save();
      pen.beginPath();
      pen.rect(this.left, panel.top, this.span, panel.height);
      pen.clip();
      if (panel.heat) this.paintHeat(panel);
      for (const bar of panel.bars) this.paintBar(panel, bar, bar === hovered);
      pen.restore();
    }
    this.text(`Time (${this.unit.name})`, this.left + this.span / 2, this.height - labelHeight / 2, "center", ink, font(13));
    if (selection) {
      pen.fillStyle = "#1a1a1a28";
      pen.fillRect(...selection);
    }
  }

  text(words, x, y, textAlign, fillStyle, style = font(12)) {
    Object.assign(this.pen, { textAlign, fillStyle, font: style });
    this.pen.fillText(words, x, y);
  }

  rule(x, y, width, height, color) {
    this.pen.fillStyle = color;
    this.pen.fillRect(Math.round(x), Math.round(y), width, height);
  }

  paintFrame(panel) {
    const bottom = panel.top + panel.height;
    this.text(panel.title + (panel.heat ? " (aggregated)" : ""), this.left, panel.top - titleHeight / 2 + 1, "left", ink, font(13, "bold"));
    for (const { at, label } of ticks(this.time.from, this.time.to, this.unit, this.span / 120)) {
      this.rule(this.x(at), panel.top, 1, panel.height, faint);
      this.rule(this.x(at), bottom, 1, 5, ink);
      this.text(label, this.x(at), bottom + 14, "center", ink);
    }
    let free = panel.top - 7;
    for (const group of panel.groups) {
      const top = Math.max(this.y(panel, group.first), panel.top), end = Math.min(this.y(panel, group.first + group.lanes), bottom);
      if (end - top >= 5) this.rule(this.left, top, this.span, 1, faint);
      if (end > top && (top + end) / 2 - 7 >= free) {
        this.text(this.fit(group.name, this.left - 8), this.left - 6, (top + end) / 2, "right", quiet);
        free = (top + end) / 2 + 7;
      }
    }
    this.rule(this.left - 1, panel.top, 1, panel.height + 1, ink);
    this.rule(this.left, bottom, this.span, 1, ink);
  }

  fit(name, width) {
    const letters = [...name];
    while (letters.length > 1 && this.pen.measureText(letters.join("")).width > width) {
      letters.splice(Math.floor((letters.length - 1) / 2), 2, "…");
    }
    return letters.join("");
  }

  paintHeat(panel) {
    const { image, columns, rows, lanesPerRow } = panel.heat, { time } = this;
    const column = (seconds) => (columns * (seconds - time.min)) / (time.max - time.min);
    const from = panel.range.from / lanesPerRow, to = Math.min(rows, panel.range.to / lanesPerRow);
    this.pen.imageSmoothingEnabled = column(time.to) - column(time.from) > this.span;
    this.pen.drawImage(image, column(time.from), from, column(time.to) - column(time.from), to - from, this.left, panel.top, this.span, panel.height);
  }

  paintBar(panel, bar, hovered) {
    const { pen } = this, onPath = bar.critical && this.showsPath;
    const box = (onPath || !panel.heat) && this.box(panel, bar);
    if (!box) return;
    const [x, y, width, height] = box, color = bar.fill ?? (onPath ? bar.kind.critical : bar.kind.color);
    pen.fillStyle = color;
    pen.fillRect(...box);
    // A bar in its owner's colour has only the outline to show that it is on the path.
    if (hovered || (onPath && (bar.fill || (height > 4 && width > 3)))) {
      const bold = bar.fill && height > 6;
      Object.assign(pen, { strokeStyle: ink, lineWidth: (bold && onPath ? 2 : 1) + (hovered ? 1 : 0) });
      pen.strokeRect(...box);
    }
    if (height >= 10 && width > 14 && bar.kind.name !== "outage") {
      pen.font = font(Math.min(12, Math.floor(height)));
      if (pen.measureText(bar.name).width < width - 4) this.text(bar.name, x + width / 2, y + height / 2 + 1, "center", isLight(color) ? ink : "#fff", pen.font);
    }
  }
}

const channels = (color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));

function isLight(color) {
  const [red, green, blue] = channels(color);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140;
}

// barsOf turns columns into bars, in the order of painting: outages first, the critical path last.
function barsOf(columns, kinds, fills) {
  const critical = new Set(columns.critical);
  const depth = (bar) => (bar.critical ? 2 : bar.kind.name === "outage" ? 0 : 1);
  return (columns.kind ?? [])
    .map((kind, i) => ({
      kind: kinds[kind], critical: critical.has(i), start: columns.start[i], finish: columns.finish[i],
      top: columns.top[i], height: columns.height[i], name: columns.name[i], detail: columns.detail[i], fill: fills?.[columns.fill[i]],
    }))
    .sort((a, b) => depth(a) - depth(b));
}

// heatOf paints the layers of a heat map over one another, a pixel for each cell.
function heatOf(heat, kinds) {
  const sheet = () => Object.assign(document.createElement("canvas"), { width: heat.columns, height: heat.rows });
  const image = sheet();
  const layers = heat.layers.map((layer) => ({ kind: kinds[layer.kind], cells: atob(layer.cells) }));
  for (const { kind, cells } of layers) {
    const pixels = new ImageData(heat.columns, heat.rows), color = channels(kind.color), one = sheet();
    for (let i = 0; i < cells.length; i++) {
      pixels.data.set(color, 4 * i);
      pixels.data[4 * i + 3] = cells.charCodeAt(i);
    }
    one.getContext("2d").putImageData(pixels, 0, 0);
    image.getContext("2d").drawImage(one, 0, 0);
  }
  return { ...heat, layers, image };
}
