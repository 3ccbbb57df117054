// The editor, with its underlines.

import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { Compartment, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Problem } from "./messages.ts";

export type Severity = "error" | "warning";

export const CONFIG_LANGUAGE: Extension = StreamLanguage.define(toml);

// The colours are the page's variables, so one theme serves light and dark.
const COLOURS = HighlightStyle.define([
  { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
  { tag: [tags.keyword, tags.propertyName], color: "var(--link)", fontWeight: "600" },
  { tag: tags.standard(tags.variableName), color: "var(--link)" },
  { tag: tags.atom, color: "var(--mismatch)", fontWeight: "600" },
  { tag: tags.number, color: "var(--unchecked)" },
  { tag: tags.string, color: "var(--ok)" },
]);

const THEME = EditorView.theme({
  "&": { maxHeight: "60vh", border: "1px solid var(--quiet)", borderRadius: "0.3rem" },
  ".cm-scroller": { fontFamily: "ui-monospace, monospace", borderRadius: "0.3rem" },
  "&.cm-editor .cm-content": { minHeight: "7.5rem", caretColor: "var(--ink)" },
  "&.cm-editor .cm-gutters": { color: "var(--quiet)", background: "var(--tint)", border: "0" },
  "&.cm-editor .cm-tooltip": {
    background: "var(--tint)",
    borderColor: "var(--quiet)",
    maxWidth: "90vw",
  },
});

export class Editor {
  private readonly view: EditorView;
  private readonly language = new Compartment();

  constructor(parent: HTMLElement, onEdit: () => void) {
    const extensions = [
      lineNumbers(),
      history(),
      bracketMatching(),
      // Enter starts a new line, unless a completion has been picked.
      autocompletion({ selectOnOpen: false }),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      placeholder("4d6kh3"),
      syntaxHighlighting(COLOURS),
      THEME,
      this.language.of([]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Program or config" }),
      EditorView.updateListener.of((update) => update.docChanged && onEdit()),
    ];
    this.view = new EditorView({ parent, extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  set text(insert: string) {
    const changes = { from: 0, to: this.view.state.doc.length, insert };
    this.view.dispatch({ changes, selection: { anchor: 0 } });
  }

  speak(language: Extension): void {
    if (this.language.get(this.view.state) === language) return;
    this.view.dispatch({ effects: this.language.reconfigure(language) });
  }

  underline(problems: [Severity, Problem][]): void {
    const diagnostics = problems.flatMap(([severity, { place, text }]): Diagnostic[] =>
      place ? [{ ...this.wordAt(place), severity, message: text }] : [],
    );
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  /** The word at a place, or else its one sign. At the end of a line it is empty. */
  private wordAt([number, column]: [number, number]): { from: number; to: number } {
    const { doc } = this.view.state;
    const line = doc.line(Math.min(number, doc.lines));
    const skipped = [...line.text].slice(0, column - 1).join("").length;
    const word = /^[\p{L}\p{N}_]+|^.?/u.exec(line.text.slice(skipped))?.[0] ?? "";
    return { from: line.from + skipped, to: line.from + skipped + word.length };
  }
}
