import type { EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { count } from "../ui/format";
import { ErrorNotice, Notice } from "../ui/Notice";
import { goToLine, markError } from "./editor";
import type { usePreview } from "./usePreview";

interface Props {
  editor: EditorView;
  text: string;
  path: string;
  preview: ReturnType<typeof usePreview>;
}

/** Shows the editor, and below it the simulator's verdict. */
export function YamlPane({ editor, text, path, preview: { value, error, loading, reload } }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => frame.current?.append(editor.dom), []);
  const known = error ? undefined : value;
  const { problem, warnings = [] } = known ?? {};
  const line = problem?.file === path ? problem.line : undefined;
  const elsewhere = problem?.file && problem.file !== path ? `${problem.file}${problem.line ? `:${problem.line}` : ""}: ` : "";
  useLayoutEffect(() => {
    if (!known || known.text === text) markError(editor, line, problem?.error ?? "");
  }, [known]);
  return (
    <section class="yaml stack" aria-label="YAML">
      <div class="card editor" ref={frame} />
      <div class="verdict stack" aria-busy={loading}>
        <ErrorNotice error={error} retry={reload} />
        {problem && (
          <Notice kind="error">
            <span class="message">{elsewhere}{problem.error}</span>
            {line !== undefined && <button type="button" onClick={() => goToLine(editor, line)}>Line {line}</button>}
          </Notice>
        )}
        {warnings.map((warning) => <Notice key={warning} kind="warning">{warning}</Notice>)}
        {!problem && !error && <Notice>{known ? `The scenario is valid, and has ${count(known.runs, "run")}.` : "Checking…"}</Notice>}
      </div>
    </section>
  );
}
