import { useState } from "preact/hooks";
import { asError } from "../api/http";
import { saveText } from "../api/server";
import { href, navigate } from "../shell/router";
import { Dialog } from "../ui/Dialog";
import { ErrorNotice } from "../ui/Notice";
import { discardSaved, type Draft } from "./drafts";
import { beside, nameOf } from "./paths";

/** Saves a draft in its own folder, from which its paths count. It replaces only the very text that it was opened from. */
export function SaveButton({ draft, text }: { draft: Draft; text: string }) {
  const [name, setName] = useState<string>();
  const [error, setError] = useState<Error>();
  const save = async (path: string) => {
    await saveText(path, text, path === draft.path ? draft.version : undefined);
    await discardSaved(draft).catch(() => undefined); // then the draft stays, beside the file
    navigate(href("/setup", { file: path }), "replace");
    setName(undefined);
  };
  const submit = (event: Event) => {
    event.preventDefault();
    save(beside(draft.path, (name ?? "").replace(/(\.ya?ml|\.json)?$/, (extension) => extension || ".yaml"))).catch((thrown: unknown) => setError(asError(thrown)));
  };
  const ask = () => {
    setError(undefined);
    setName(nameOf(draft.path));
  };
  return (
    <>
      <button type="button" name="save" onClick={ask}>Save…</button>
      {name !== undefined && (
        <Dialog title="Save in the served folder" onClose={() => setName(undefined)}>
          <form class="row" onSubmit={submit}>
            <input class="grow" aria-label="File name" autofocus required pattern="[^\/\\]+" title="A name without slashes" value={name} onInput={(event) => setName(event.currentTarget.value)} />
            <button class="primary">Save</button>
          </form>
          <ErrorNotice error={error} />
        </Dialog>
      )}
    </>
  );
}
