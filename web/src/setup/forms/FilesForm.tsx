import { useEffect, useRef } from "preact/hooks";
import { bytes } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { nameOf, seenFrom } from "../paths";
import type { Upload, Uploads } from "../useUploads";
import { useForm } from "./form";
import { choose } from "./PartForm";

function Added({ upload: { path, file, state }, scenario, add }: { upload: Upload; scenario: string; add: Uploads["add"] }) {
  const { catalog, edit } = useForm();
  if (state instanceof Error) return <Notice kind="error">{nameOf(path)}: {state.message}</Notice>;
  return (
    <div class="row added" role="status">
      <span class="grow">{nameOf(path)} <span class="quiet small">{{ sending: "is on its way…", taken: "is there already.", done: bytes(file.size) }[state]}</span></span>
      {state === "taken" && <button type="button" onClick={() => add([file], true)}>Replace</button>}
      {state !== "sending" && (["workload", "platform"] as const).map((part) => (
        <button type="button" key={part} onClick={() => edit((text) => choose(text, catalog, part, [part], seenFrom(scenario, path)))}>Use as {part}</button>
      ))}
    </div>
  );
}

export function FilesForm({ scenario, uploads: { limit, recent, dragging, add } }: { scenario: string; uploads: Uploads }) {
  const chooser = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (recent.length > 0) chooser.current?.parentElement?.scrollIntoView({ block: "nearest" });
  }, [recent.length]);
  const onChosen = (input: HTMLInputElement) => {
    add([...(input.files ?? [])]);
    input.value = ""; // so that the same file can be chosen again
  };
  return (
    <section class={`card files stack ${dragging ? "dragging" : ""}`} aria-label="Your files">
      <div class="row">
        <p class="grow quiet small">Drop your own files here{limit !== undefined && `, up to ${bytes(limit)} each`}.</p>
        <button type="button" onClick={() => chooser.current?.click()}>Add files…</button>
        <input ref={chooser} type="file" multiple hidden onChange={(event) => onChosen(event.currentTarget)} />
      </div>
      {recent.map((upload) => <Added key={upload.path} upload={upload} scenario={scenario} add={add} />)}
    </section>
  );
}
