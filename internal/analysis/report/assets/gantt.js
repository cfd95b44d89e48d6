
// barAt returns the topmost bar under the pointer, or else one within two pixels of it.
function barAt(chart, { panel, x, y }) {
  for (const slack of [0, 2]) {
    const found = panel.bars.findLast((bar) => {
      const box = (chart.showsPath || !panel.heat) && chart.box(panel, bar);
      return box && x >= box[0] - slack && x <= box[0] + box[2] + slack && y >= box[1] - slack && y <= box[1] + box[3] + slack;
    });
    if (found) return found;
  }
}

function describeBar(bar, unit) {
  const length = bar.finish - bar.start;
  return [
    bar.name,
    bar.kind.name + (bar.critical ? ", on the critical path" : ""),
    `${reading(bar.start, length, unit)} to ${reading(bar.finish, length, unit)} (${reading(length, length, unitFor(length || 1))})`,
    bar.detail,
  ];
}

function describeCell({ time, unit }, { panel, across, down }) {
  const { rows, columns, lanesPerRow, layers } = panel.heat, interval = (time.max - time.min) / columns;
  const column = Math.min(columns - 1, Math.floor((time.value(across) - time.min) / interval));
  const row = Math.min(rows - 1, Math.floor(panel.range.value(down) / lanesPerRow));
  const groups = panel.groups.filter(({ first, lanes }) => first < (row + 1) * lanesPerRow && first + lanes > row * lanesPerRow);
  const start = time.min + column * interval;
  return [
    groups.length > 1 ? `${groups[0].name.split(" … ")[0]} … ${groups.at(-1).name.split(" … ").at(-1)}` : groups[0].name,
    `${reading(start, 10 * interval, unit)} to ${reading(start + interval, 10 * interval, unit)}`,
    ...layers.map(({ kind, cells }) => `${kind.name}: ${Math.round(cells.charCodeAt(row * columns + column) / 2.55)}% of the time`),
  ];
}

// startGantt brings the chart of a figure to life.
function startGantt(figure) {
  const find = (selector) => figure.querySelector(selector);
  const canvas = find("canvas"), tooltip = find("[role=tooltip]");
  const chart = new Chart(canvas, JSON.parse(find("script").textContent)), { time, unit } = chart;
  let drag = null, lastPanel = chart.panels[0];

  function paint(state = {}) {
    chart.paint(state);
    find("output").textContent = `${reading(time.from, time.length, unit)} to ${reading(time.to, time.length, unit)}`;
  }

  // locate gives a pointer's panel, if any, and its shares of that panel's width and height.
  function locate(event, within) {
    const corner = canvas.getBoundingClientRect(), x = event.clientX - corner.left, y = event.clientY - corner.top;
    const panel = within ?? chart.panels.find(({ top, height }) => y >= top && y <= top + height && x >= chart.left && x <= chart.left + chart.span);
    const clamp = (share) => Math.max(0, Math.min(1, share));
    return panel && { panel, x, y, across: clamp((x - chart.left) / chart.span), down: clamp((y - panel.top) / panel.height) };
  }

  function hover(event) {
    const place = locate(event), hovered = place && barAt(chart, place);
    const lines = hovered ? describeBar(hovered, unit) : place?.panel.heat ? describeCell(chart, place) : [];
    tooltip.textContent = lines.filter(Boolean).join("\n");
    tooltip.hidden = lines.length === 0;
    tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - 400))}px`;
    tooltip.style.top = `${event.clientY + (event.clientY + 120 > innerHeight ? -tooltip.offsetHeight - 14 : 14)}px`;
    paint({ hovered });
  }

  // A drag selects along each axis on which it has gone far enough to be meant.
  function selected(to) {
    const between = (a, b, pixels) => (Math.abs(a - b) * pixels >= 12 ? [Math.min(a, b), Math.max(a, b)] : [0, 1]);
    return [between(drag.across, to.across, chart.span), between(drag.down, to.down, to.panel.height)];
  }

  function dragTo(to) {
    const { panel } = to;
    if (drag.moves) {
      time.move(drag.across - to.across);
      panel.range.move(drag.down - to.down);
      Object.assign(drag, to);
      return paint();
    }
    const [[left, right], [top, bottom]] = selected(to);
    paint({ selection: [chart.left + left * chart.span, panel.top + top * panel.height, (right - left) * chart.span, (bottom - top) * panel.height] });
  }

  const change = (action) => (event) => {
    action(event);
    tooltip.hidden = true;
    paint();
  };
  const reset = () => [time, ...chart.panels.map((panel) => panel.range)].forEach((range) => range.show(range.min, range.max));
  const keys = {
    "+": () => time.zoom(2, 0.5), "=": () => time.zoom(2, 0.5), "-": () => time.zoom(0.5, 0.5), 0: reset,
    ArrowLeft: () => time.move(-0.2), ArrowRight: () => time.move(0.2),
    ArrowUp: () => lastPanel.range.move(-0.2), ArrowDown: () => lastPanel.range.move(0.2),
  };

  canvas.addEventListener("pointerdown", (event) => {
    const place = event.button === 0 && locate(event);
    if (!place) return;
    drag = { ...place, moves: event.shiftKey };
    lastPanel = place.panel;
    tooltip.hidden = true;
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => (drag ? dragTo(locate(event, drag.panel)) : hover(event)));
  canvas.addEventListener("pointerup", (event) => {
    if (drag && !drag.moves) {
      const [across, down] = selected(locate(event, drag.panel)), { range } = drag.panel;
      time.show(...across.map((share) => time.value(share)));
      range.show(...down.map((share) => range.value(share)));
    }
    drag = null;
    hover(event);
  });
  canvas.addEventListener("pointercancel", change(() => (drag = null)));
  canvas.addEventListener("pointerleave", change(() => {}));
  canvas.addEventListener("dblclick", change(reset));
  canvas.addEventListener("wheel", (event) => {
    const place = (event.ctrlKey || event.metaKey) && locate(event);
    if (!place) return;
    event.preventDefault();
    time.zoom(2 ** Math.max(-0.5, Math.min(0.5, -event.deltaY / 50)), place.across);
    hover(event);
  }, { passive: false });
  canvas.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    change(keys[event.key])();
  });
  find("[name=in]").addEventListener("click", change(keys["+"]));
  find("[name=out]").addEventListener("click", change(keys["-"]));
  find("[name=reset]").addEventListener("click", change(reset));
  find("[name=critical]").addEventListener("change", change((event) => (chart.showsPath = event.target.checked)));

  const fit = change(() => chart.layOut());
  addEventListener("resize", fit);
  fit();
  if (chart.width !== canvas.clientWidth) fit(); // its height has brought a scroll bar
}

document.querySelectorAll("#gantt").forEach(startGantt);
