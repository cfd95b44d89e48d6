import { useMemo, useState } from "preact/hooks";
import { useLoad } from "../api/useLoad";
import { discardDraft, type Draft, keepDraft, listDrafts } from "../setup/drafts";
import { specOf } from "../setup/yaml/spec";
import { brokerPaths } from "../setup/yaml/sweep";
import { at, read } from "../setup/yaml/value";
import { href } from "../shell/router";
import { when } from "../ui/format";
import { ErrorNotice } from "../ui/Notice";

/** Tells drafts of one name apart, as in "heft, cpop on random-dag". */
function summary(text: string): string {
  const scenario = text.length < 20_000 ? read(text) : undefined;
  const brokers = brokerPaths(scenario).map((path) => specOf(at(scenario, path)).use);
  return [brokers.join(", "), specOf(at(scenario, ["workload"])).use].filter(Boolean).join(" on ");
}

function DraftRow({ draft }: { draft: Draft }) {
  const [discarded, setDiscarded] = useState(false);
  const toggle = () => {
    if (discarded) keepDraft(draft);
    else discardDraft(draft.id);
    setDiscarded(!discarded);
  };
  return (
    <li class="row">
      {discarded ? <s class="quiet">{draft.path}</s> : <a href={href("/setup", { draft: draft.id })}><b>{draft.path}</b></a>}
      <span class="grow one-line quiet small">{useMemo(() => summary(draft.text), [draft])}</span>
      <span class="quiet small">{when(draft.modified)}</span>
      <button type="button" class="plain" onClick={toggle}>{discarded ? "Restore" : "Discard"}</button>
    </li>
  );
}

export function Drafts() {
  const { value = [], error } = useLoad(listDrafts, []);
  if (value.length === 0) return <ErrorNotice error={error} />;
  return (
    <section class="card" aria-label="Drafts">
      <h2>Your drafts</h2>
      <ul>{value.map((draft) => <DraftRow key={draft.id} draft={draft} />)}</ul>
    </section>
  );
}
