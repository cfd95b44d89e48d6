import "./setup.css";
import { useEffect } from "preact/hooks";
import { useLoad } from "../api/useLoad";
import { href, navigate, useRoute } from "../shell/router";
import { ErrorNotice, Loading } from "../ui/Notice";
import { getCatalog } from "./api";
import { open } from "./open";
import { Workbench } from "./Workbench";

export function SetupView() {
  const { params } = useRoute();
  const catalog = useLoad(getCatalog, []);
  const opened = useLoad(() => open(params), [params.toString()]);
  const { value } = opened;
  useEffect(() => {
    if (value?.isKept && params.size === 0) navigate(href("/setup", { draft: value.draft.id }), "replace");
  }, [value]);
  // A first edit changes the address, and must stay in view even if the server is gone by then.
  const failed = [opened, catalog].find(({ error }) => error && value?.draft.id !== params.get("draft"));
  if (value && catalog.value && !failed) return <Workbench key={value.draft.id} draft={value.draft} catalog={catalog.value} />;
  const { error, reload } = failed ?? catalog;
  if (!error) return <Loading />;
  return (
    <div class="stack">
      <ErrorNotice error={error} retry={reload} />
      <p><a href="#/setup?new">Set up a new scenario</a></p>
    </div>
  );
}
