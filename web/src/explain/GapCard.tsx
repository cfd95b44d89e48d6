import type { Gap, Part } from "./api";
import { colorOf, meaningOf } from "./causes";
import { Dot, Strip } from "./Strip";
import { duration } from "./words";

export const metricName = (metric: string): string => metric.replaceAll("_", " ");

/** Splits the gap between two runs into its causes. */
export function GapCard({ gap: { titles, total, parts, metric } }: { gap: Gap }) {
  const sides = ["a", "b"] as const;
  const scale = Math.max(...sides.map((side) => parts.reduce((sum, part) => sum + Math.max(0, part[side]), 0)));
  const gapOf = ({ gap }: Part) => (Math.abs(gap) <= 1e-12 * Math.max(total.a, total.b) ? 0 : gap); // less is the clock's rounding
  const gaps = parts.map(gapOf), [least, most] = [Math.min(0, ...gaps), Math.max(0, ...gaps)];
  const percent = (seconds: number) => `${(100 * seconds) / (most - least || 1)}%`;
  const cells = (part: Part) => (
    <>
      {sides.map((side) => <td key={side} class="number">{duration(part[side])}</td>)}
      <td class="number">{gapOf(part) > 0 && "+"}{duration(gapOf(part))}</td>
    </>
  );
  return (
    <section class="card gap" aria-label="Causes">
      <div class="strips">
        <h2>Where the time went</h2>
        {sides.map((side, i) => (
          <div key={side}>
            <div class="row small"><span class="grow">{titles[i]}</span>{duration(total[side])}</div>
            <Strip parts={parts.map((part) => ({ cause: part.cause, seconds: part[side] }))} scale={scale} />
          </div>
        ))}
        <p class="quiet small">{metric === "makespan" ? "Along each run's critical path." : "Of the mean job, along its chain of last parents."}</p>
      </div>
      <div class="scroll">
        <table class="small">
          <thead><tr><th>cause</th>{titles.map((title) => <th key={title} class="number">{title}</th>)}<th class="number">gap</th><td /></tr></thead>
          <tbody>
            {parts.map((part) => (
              <tr key={part.cause}>
                <th scope="row" title={meaningOf(part.cause)}><Dot cause={part.cause} />{part.cause}</th>
                {cells(part)}
                <td class="swing" aria-hidden="true">
                  <div>
                    <span style={{ left: percent(Math.min(0, gapOf(part)) - least), width: percent(Math.abs(gapOf(part))), background: colorOf(part.cause) }} />
                    <b style={{ left: percent(-least) }} />
                  </div>
                </td>
              </tr>
            ))}
            <tr class="total"><th scope="row">{metricName(metric)}</th>{cells(total)}<td /></tr>
          </tbody>
        </table>
      </div>
    </section>
  );
}
