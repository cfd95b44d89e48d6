// The means and the paired differences of `simrun compare` in one table, with the very text that it prints.
import { href } from "../shell/router";
import { whole } from "../ui/format";
import type { Broker, Group, List, Loss, Metric } from "./api";
import { TitledTable } from "./parts";
import { Swatch } from "./Swatch";

const tones: Record<string, string | undefined> = { better: "good", worse: "error", mixed: "warning" };

interface Props { dir: string; group: Group; metric: Metric; brokers: List<Broker>; isTitled: boolean }

export function Standings({ dir, group, metric, brokers, isTitled }: Props) {
  const means = group.tables.find((table) => table.kind === "means");
  const differences = group.tables.find((table) => table.kind === "differences");
  const others = group.tables.filter((table) => table !== means && table !== differences);
  if (!means) return null;
  const heads = (differences?.header ?? []).slice(1);
  const rows = means.rows ?? [];
  const notes = <><p class="quiet small">Means: {means.note}</p>{differences && <p class="quiet small">Differences: {differences.note}</p>}</>;
  // A table may be read alone, so only what says nothing but the usual is folded away.
  const hasCaveats = others.some((table) => table.kind === "runs");
  return (
    <div class="standings">
      {isTitled && <h3>{group.label}</h3>}
      <div class="scroll">
        <table aria-label={`Brokers: ${group.label}`}>
          <thead>
            <tr class="spans">
              <td />
              <th scope="colgroup" colSpan={4}>{means.title}</th>
              {heads.length > 0 && <th scope="colgroup" colSpan={heads.length}>{differences?.title}</th>}
              <td />
            </tr>
            <tr>
              {[...(means.header ?? []), ...heads].map((head, i) => <th key={i} scope="col" class={i > 0 ? "number" : undefined}>{head}</th>)}
              <th scope="col">explain its worst loss</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(([name = "", ...cells]) => (
              <tr key={name}>
                <th scope="row"><Swatch color={brokers?.find((broker) => broker.name === name)?.color} />{name}</th>
                {cells.map((cell, i) => <td key={i} class="number">{cell}</td>)}
                {heads.length > 0 && <Difference cells={differences?.rows?.find((row) => row[0] === name)?.slice(1)} width={heads.length} isBaseline={name === group.baseline} />}
                <td class="losses">{Object.hasOwn(group.losses, name) && group.losses[name]?.map((loss) => <LossLink key={loss.rival} dir={dir} name={name} loss={loss} metric={metric} />)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length < group.brokers && <p class="quiet small">The first {rows.length} of {whole(group.brokers)} brokers; the command prints all.</p>}
      {hasCaveats && notes}
      <details class="small">
        <summary>{others.length > 0 ? "Counts and notes" : "Notes"}</summary>
        <div class="stack">{!hasCaveats && <div>{notes}</div>}{others.map((table) => <TitledTable key={table.kind} table={table} />)}</div>
      </details>
    </div>
  );
}

function Difference({ cells, width, isBaseline }: { cells: string[] | undefined; width: number; isBaseline: boolean }) {
  if (!cells) return <td colSpan={width} class="number quiet">{isBaseline && "baseline"}</td>;
  const verdict = cells.at(-1) ?? "";
  return (
    <>
      {cells.slice(0, -1).map((cell, i) => <td key={i} class="number">{cell}</td>)}
      <td class="number"><span class={`badge ${tones[verdict] ?? ""}`}>{verdict}</span></td>
    </>
  );
}

function LossLink({ dir, name, loss, metric }: { dir: string; name: string; loss: Loss; metric: Metric }) {
  const isSplit = metric.name === "makespan" || metric.name === "mean_response_time"; // the gaps that can be split into causes
  const title = `Explain the instance on which ${name} lost most to ${loss.rival}: runs ${loss.run_id} and ${loss.rival_run_id}`;
  return <a href={href("/explain", { dir, a: loss.run_id, b: loss.rival_run_id, metric: isSplit ? metric.name : undefined })} title={title}>to {loss.rival}</a>;
}
