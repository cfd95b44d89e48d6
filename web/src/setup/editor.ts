// The editor holds the scenario's one text. Forms change it through the editor, so Undo covers them too.
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colors = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.labelName, color: "var(--warning)" },
  { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
  { tag: tags.punctuation, color: "var(--quiet)" },
]);

const look = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "2px solid var(--accent)", outlineOffset: "-2px", borderRadius: "7px" },
  ".cm-scroller": { font: "13px/1.55 var(--mono)" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--ink)" },
  ".cm-line": { paddingLeft: "calc(6px + 6ch)", textIndent: "-6ch" }, // so that what wraps looks like no key
  ".cm-gutters": { border: "none", background: "none", color: "var(--quiet)" },
  ".cm-tooltip": { maxWidth: "520px", border: "1px solid var(--rule)", background: "var(--surface)" },
  ".cm-lintRange-error": { backgroundColor: "var(--bad-wash)" },
});

export function newEditor(text: string, onChange: (text: string) => void): EditorView {
  return new EditorView({
    doc: text,
    extensions: [
      lintGutter(), lineNumbers(), history(), bracketMatching(), highlightSpecialChars(), yaml(), syntaxHighlighting(colors), look, EditorView.lineWrapping,
      keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]), // that one runs
      EditorView.contentAttributes.of({ "aria-label": "Scenario as YAML" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) onChange(state.doc.toString());
      }),
    ],
  });
}

/** Replaces only what differs, so that the cursor and the view stay. */
export function rewrite(editor: EditorView, change: (text: string) => string): void {
  const old = editor.state.doc.toString();
  const text = change(old);
  if (text === old) return;
  const shorter = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < shorter && old[from] === text[from]) from++;
  while (from + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  editor.dispatch({ changes: { from, to: old.length - tail, insert: text.slice(from, text.length - tail) }, annotations: isolateHistory.of("before") });
}

function lineAt({ state: { doc } }: EditorView, line: number): { from: number; to: number } {
  const { from, to, text } = doc.line(Math.min(line, doc.lines));
  return { from: from + Math.max(0, text.search(/\S/)), to };
}

/** Marks a line as wrong, or none. */
export function markError(editor: EditorView, line: number | undefined, message: string): void {
  editor.dispatch(setDiagnostics(editor.state, line === undefined ? [] : [{ ...lineAt(editor, line), severity: "error", message }]));
}

export function goToLine(editor: EditorView, line: number): void {
  editor.dispatch({ selection: { anchor: lineAt(editor, line).from }, scrollIntoView: true });
  editor.focus();
}
