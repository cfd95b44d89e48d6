// The script of a report.
import type { GanttData } from "../draw/data";
import { Gantt } from "../draw/gantt";

function find<T extends Element>(within: Element | null | undefined, selector: string, type: new () => T): T {
  const found = within?.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The report has no ${selector}.`);
  return found;
}

for (const field of document.querySelectorAll<HTMLInputElement>(".run-number")) {
  const number = find(field.closest("p")?.nextElementSibling, "span", HTMLElement);
  field.addEventListener("input", () => {
    if (field.validity.valid && field.value !== "") number.textContent = String(field.valueAsNumber);
  });
}

for (const figure of document.querySelectorAll("#gantt")) {
  const part = (selector: string) => find(figure, selector, HTMLElement);
  const data = JSON.parse(part("script").textContent) as GanttData;
  const gantt = new Gantt({ canvas: find(figure, "canvas", HTMLCanvasElement), tooltip: part("[role=tooltip]"), output: part("output"), tallest: () => (data.panels.length > 1 ? 440 : 600) }, data);
  const critical = find(figure, "[name=critical]", HTMLInputElement);
  part("[name=in]").addEventListener("click", () => gantt.zoom(2));
  part("[name=out]").addEventListener("click", () => gantt.zoom(0.5));
  part("[name=reset]").addEventListener("click", () => gantt.reset());
  critical.addEventListener("change", () => {
    gantt.chart.showsPath = critical.checked;
    gantt.refresh();
  });
}
