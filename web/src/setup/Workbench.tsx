import { redo, redoDepth, undo, undoDepth } from "@codemirror/commands";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { asError } from "../api/http";
import { href, navigate, useRoute } from "../shell/router";
import { count } from "../ui/format";
import { ErrorNotice, Notice } from "../ui/Notice";
import { pause } from "../ui/pause";
import { TakeAway } from "../ui/TakeAway";
import { type Catalog, getFigure, getPreview, type Part } from "./api";
import { DiagramCard } from "./DiagramCard";
import { type Draft, keepDraft, outcomes } from "./drafts";
import { newEditor, rewrite } from "./editor";
import { Forms } from "./forms/Forms";
import { SaveButton } from "./SaveButton";
import { start } from "./start";
import { usePreview } from "./usePreview";
import { useUploads } from "./useUploads";
import { YamlPane } from "./YamlPane";

const parts: Part[] = ["platform", "workload"];

/** A run does not wait longer for a scenario's check, which may have large files to read. */
const checkPatience = 1000;

export function Workbench({ draft: opened, catalog }: { draft: Draft; catalog: Catalog }) {
  const [draft] = useState(opened); // its first edit has it opened again
  const { id, path } = draft;
  const isEdited = useRoute().params.has("draft");
  const [text, setText] = useState(draft.text);
  const [error, setError] = useState<Error>();
  const [unkept, setUnkept] = useState<Error>();
  const [starting, setStarting] = useState(false);
  const uploads = useUploads(path);
  const preview = usePreview(path, text, uploads.added);
  const editor = useMemo(() => newEditor(draft.text, (edited) => {
    keepDraft({ ...draft, text: edited, modified: Date.now() });
    navigate(href("/setup", { draft: id }), "replace");
    setText(edited);
    setError(undefined);
  }), []);
  useEffect(() => {
    outcomes.add(setUnkept);
    return () => {
      outcomes.delete(setUnkept);
      editor.destroy();
    };
  }, []);

  const edit = (change: (text: string) => string) => {
    try {
      rewrite(editor, change);
    } catch (thrown) {
      setError(asError(thrown));
    }
  };
  const checkAndStart = async (latest: string) => {
    const isValid = preview.value?.text === latest && !preview.value.problem;
    const checked = isValid ? undefined : await Promise.race([getPreview(path, latest).catch(() => undefined), pause(checkPatience)]);
    if (checked?.problem) throw new Error(`It cannot run: ${checked.problem.error}`);
    await start(path, latest);
  };
  const run = () => {
    if (starting) return;
    setStarting(true);
    checkAndStart(editor.state.doc.toString()).catch((thrown: unknown) => setError(asError(thrown))).finally(() => setStarting(false));
  };
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      run();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  const { runs = 0, command, save_as: saveAs } = preview.value ?? {};
  const figures = parts.filter((part) => preview.value?.[part]).map((name) => ({
    name,
    label: `Figure of the ${name}`,
    load: getFigure.bind(null, path, text, name),
  }));
  return (
    <div class="setup stack">
      <div class="row">
        <h1>{path}</h1>
        <span class="grow">{isEdited && <span class="badge" title="The start page lists your drafts.">draft</span>}</span>
        <button type="button" class="plain" disabled={undoDepth(editor.state) === 0} onClick={() => undo(editor)}>Undo</button>
        <button type="button" class="plain" disabled={redoDepth(editor.state) === 0} onClick={() => redo(editor)}>Redo</button>
        <SaveButton draft={draft} text={text} />
        <TakeAway command={command} scenario={text} scenarioName={saveAs ?? path} figures={figures}>
          {saveAs && <p class="quiet small">For the command, save the scenario in the served folder as <code>{saveAs}</code>.</p>}
        </TakeAway>
        <button type="button" class="primary" name="run" aria-keyshortcuts="Control+Enter" aria-busy={starting} onClick={run}>
          {starting ? "Starting…" : runs > 1 ? `Start ${count(runs, "run")}` : "Run"} <kbd>Ctrl+Enter</kbd>
        </button>
      </div>
      <ErrorNotice error={error} />
      {unkept && <Notice kind="warning">Your latest edits are only in this browser; “Take it away” saves them. {unkept.message}</Notice>}
      <div class="panes">
        <Forms text={text} path={path} catalog={catalog} uploads={uploads} edit={edit} />
        <YamlPane editor={editor} text={text} path={path} preview={preview} />
        <div class="diagrams stack">
          {parts.map((part) => <DiagramCard key={part} part={part} preview={preview} />)}
        </div>
      </div>
    </div>
  );
}
