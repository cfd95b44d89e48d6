import { useState } from "preact/hooks";
import { useLoad } from "../api/useLoad";
import { discardDraft, type Draft, keepDraft, listDrafts } from "../setup/drafts";
import { href } from "../shell/router";
import { when } from "../ui/format";
import { ErrorNotice } from "../ui/Notice";

function DraftRow({ draft }: { draft: Draft }) {
  const [discarded, setDiscarded] = useState(false);
  const toggle = () => {
    if (discarded) keepDraft(draft);
    else discardDraft(draft.id);
    setDiscarded(!discarded);
  };
  return (
    <li class="row">
      <span class="grow">{discarded ? <s class="quiet">{draft.path}</s> : <a href={href("/setup", { draft: draft.id })}><b>{draft.path}</b></a>}</span>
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
