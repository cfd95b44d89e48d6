// Small pieces that the views of results share.
import type { ComponentChildren } from "preact";
import type { Query } from "../api/http";
import { href } from "../shell/router";
import { count, whole } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Copyable } from "../ui/TakeAway";
import type { List, Paging, Part, RunState, Table } from "./api";
import { sentence } from "./format";

export function Command({ text }: { text: string }) {
  return <div class="command"><Copyable label="Command" text={text} /></div>;
}

export function Warnings({ warnings }: { warnings: List<string> }) {
  if (!warnings?.length) return null;
  return (
    <div class="notice warning">
      <ul class="warnings" aria-label="Warnings">{warnings.map((warning, i) => <li key={i}>{sentence(warning)}</li>)}</ul>
    </div>
  );
}

export function Failure({ children }: { children: ComponentChildren }) {
  return <Notice kind="error"><span class="message cause">{children}</span></Notice>;
}

/** The badges of the states of a result and of a run. */
export const tones = { queued: "info", running: "info", stopped: "warning", done: "good", failed: "error", ok: "good", unfinished: "warning", missing: "" };

export function StateBadge({ state }: { state: RunState }) {
  return <span class={`badge ${tones[state]}`}>{state}</span>;
}

interface GridProps { label: string; header: List<string>; rows: List<string[]>; text?: number; bold?: boolean[][] }

/** Shows rows of text. The first `text` columns are words, and the others figures. */
export function Grid({ label, header, rows, text = 1, bold }: GridProps) {
  if (!rows?.length) return null;
  const align = (column: number) => (column < text ? undefined : "number");
  return (
    <div class="scroll" tabIndex={0} role="group" aria-label={label}>
      <table>
        <thead><tr>{header?.map((head, i) => <th key={i} scope="col" class={align(i)}>{head}</th>)}</tr></thead>
        <tbody>{rows.map((row, r) => <tr key={r}>{row.map((cell, i) => <td key={i} class={align(i)}>{bold?.[r]?.[i] ? <strong>{cell}</strong> : cell}</td>)}</tr>)}</tbody>
      </table>
    </div>
  );
}

export function TitledTable({ table }: { table: Table }) {
  return (
    <div>
      <h3>{table.title}</h3>
      <Grid label={table.title} header={table.header} rows={table.rows} />
      <p class="quiet small">{table.note}</p>
    </div>
  );
}

/** Its buttons are never disabled, which would drop the focus at either end. */
export function Pager({ paging, thing, onPage }: { paging: Paging; thing: string; onPage: (page: number) => void }) {
  const { page, pages, total } = paging;
  const step = (label: string, to: number) => {
    const isOff = to < 0 || to >= pages || to === page;
    return <button type="button" class="plain" aria-disabled={isOff} onClick={isOff ? undefined : () => onPage(to)}>{label}</button>;
  };
  return (
    <nav class="row pager" aria-label={`Pages of ${thing}s`}>
      <span class="quiet small">{count(total, thing)}{pages > 1 && `, page ${whole(page + 1)} of ${whole(pages)}`}</span>
      {pages > 1 && <>{step("First", 0)}{step("Previous", page - 1)}{step("Next", page + 1)}{step("Last", pages - 1)}</>}
    </nav>
  );
}

/** `choices` go into the address of each. */
export function Parts({ title, parts, choices }: { title: string; parts: List<Part> | undefined; choices?: Query }) {
  if (!parts?.length) return null;
  return (
    <nav class="card row" aria-label={title}>
      <h2>{title}</h2>
      {parts.map(({ name, dir, runs }) => (
        <a key={dir} class="button" href={href("/result", { dir, as: "sweep", ...choices })}>{name || "All runs"} <span class="quiet small">{count(runs, "run")}</span></a>
      ))}
    </nav>
  );
}
