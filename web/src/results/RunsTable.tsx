import type { Query } from "../api/http";
import { href, navigate, setParams, useRoute } from "../shell/router";
import { ErrorNotice } from "../ui/Notice";
import type { Factor, List, ListedRun } from "./api";
import { rounded, withUnit } from "./format";
import { useAnswer } from "./hooks";
import { Command, Pager, StateBadge } from "./parts";

/** Moves between the rows' links with the arrow keys. */
function step(event: KeyboardEvent): void {
  const row = (event.target as HTMLElement).closest("tr");
  const next = event.key === "ArrowDown" ? row?.nextElementSibling : event.key === "ArrowUp" ? row?.previousElementSibling : undefined;
  if (!next) return;
  event.preventDefault();
  next.querySelector("a")?.focus();
}

export function RunsTable({ dir, query, factors }: { dir: string; query: Query; factors: List<Factor> }) {
  const { params } = useRoute();
  const sort = params.get("sort") ?? "run";
  const descending = params.has("descending");
  const { value: list, error, reload } = useAnswer("runs", { ...query, sort, descending: descending || undefined, page: params.get("page") ?? undefined });
  const head = (column: string, text: string, align?: string) => (
    <th key={column} scope="col" class={align} aria-sort={sort !== column ? undefined : descending ? "descending" : "ascending"}>
      <button type="button" onClick={() => setParams({ sort: column, descending: (sort === column && !descending) || undefined, page: undefined })}>{text}</button>
    </th>
  );
  return (
    <section class="card stack runs" aria-label="Runs">
      <div class="row">
        <h2 class="grow">Runs</h2>
        {list && <Pager paging={list.paging} thing="run" onPage={(page) => setParams({ page: page || undefined })} />}
      </div>
      <ErrorNotice error={error} retry={reload} />
      {list && (
        <>
          <div class="scroll">
            <table>
              <thead>
                <tr>
                  {head("run", "run")}{head("broker", "broker")}
                  {list.factors?.map((path) => head(path, withUnit(path, factors?.find((factor) => factor.path === path)?.unit ?? "")))}
                  {head("state", "state")}{head("value", withUnit(list.metric.name, list.metric.unit), "number")}
                </tr>
              </thead>
              <tbody onKeyDown={step}>{list.rows?.map((row) => <Row key={row.run} row={row} link={href("/run", { dir, run: row.run })} />)}</tbody>
            </table>
          </div>
          <Command text={list.command} />
        </>
      )}
    </section>
  );
}

function Row({ row, link }: { row: ListedRun; link: string }) {
  const open = (event: MouseEvent) => {
    if (!(event.target instanceof HTMLAnchorElement) && !getSelection()?.toString()) navigate(link);
  };
  return (
    <tr onClick={open}>
      <th scope="row"><a href={link} aria-label={`Run ${row.run}`}>{row.run}</a></th>
      <td>{row.broker}</td>
      {row.settings?.map((setting, i) => <td key={i}>{setting || "-"}</td>)}
      <td><StateBadge state={row.state} /></td>
      <td class="number" title={row.value?.toString()}>{rounded(row.value)}</td>
    </tr>
  );
}

export function FailedRuns({ dir, query }: { dir: string; query: Query }) {
  const { params } = useRoute();
  const { value: list, error, reload } = useAnswer("runs", { ...query, failed: true, page: params.get("failures") ?? undefined });
  if (!list?.rows) return <ErrorNotice error={error} retry={reload} />;
  return (
    <section class="card stack failures" aria-label="Failed runs">
      <div class="row">
        <h2>Failed runs</h2>
        <span class="quiet small grow">They are in no figure.</span>
        <Pager paging={list.paging} thing="failed run" onPage={(page) => setParams({ failures: page || undefined })} />
      </div>
      <div class="scroll">
        <table>
          <thead><tr>{["run", "broker", "settings", "cause", "repeat it"].map((head) => <th key={head} scope="col">{head}</th>)}</tr></thead>
          <tbody onKeyDown={step}>
            {list.rows.map((row) => (
              <tr key={row.run}>
                <th scope="row"><a href={href("/run", { dir, run: row.run })} aria-label={`Run ${row.run}`}>{row.run}</a></th>
                <td>{row.broker}</td>
                <td>{row.settings?.flatMap((setting, i) => (setting ? `${list.factors?.[i] ?? ""} = ${setting}` : [])).join(", ")}</td>
                <td><div class="cause">{row.error}</div></td>
                <td><code>{row.command}</code></td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
