// Highlighting and completion for programs. The words and their help come from the compiler.

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { StreamLanguage, type StringStream } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import type { Vocabulary } from "./messages.ts";

const NAME = /[\p{L}_][\p{L}\p{N}_]*/u;
const DICE = /^\d*d(?:\d+|[F%](?!\w)|(?=[({]))[\w!]*/;
const NUMBER = /^\d[\d_]*(?:\.\d+)?(?:e[-+]?\d+)?%?/i;
/** A name that is set, a function that is defined, or the name of a `for`. */
const DECLARED = new RegExp(
  `(?:\\b(?:def|param|for) +(${NAME.source}))|(?<![\\p{L}\\p{N}_]|event |output )(${NAME.source}) *=(?!=)`,
  "gu",
);

export function programLanguage({ keywords, functions }: Vocabulary): Extension {
  const token = (stream: StringStream): string | null => {
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^"[^"]*"|^'[^']*'/)) return "string";
    if (stream.match(DICE)) return "atom";
    if (stream.match(NUMBER)) return "number";
    if (!stream.match(NAME)) stream.next();
    if (keywords.includes(stream.current())) return "keyword";
    return functions.some(([name]) => name === stream.current()) && stream.peek() === "("
      ? "builtin"
      : null;
  };
  const known: Completion[] = [
    ...functions.map(([label, info]) => ({ label, info, type: "function" })),
    ...keywords.map((label) => ({ label, type: "keyword", boost: -1 })),
  ];
  const autocomplete = (context: CompletionContext): CompletionResult | null => {
    const typed = context.matchBefore(/[\p{L}\p{N}_]*/u);
    if (!typed || context.matchBefore(/#.*/) || /^(?:\d|d\d)/.test(typed.text)) return null;
    if (!typed.text && !context.explicit) return null;
    return { from: typed.from, options: [...names(context.state.doc.toString()), ...known] };
  };
  return StreamLanguage.define({
    token,
    languageData: { autocomplete, commentTokens: { line: "#" } },
  });
}

/** A name's help is the line that first sets it. */
function names(text: string): Completion[] {
  const found = new Map<string, Completion>();
  for (const line of text.split("\n")) {
    for (const [, declared, set] of line.replace(/#.*/, "").matchAll(DECLARED)) {
      const label = declared ?? set ?? "";
      const info = line.trim().slice(0, 200);
      if (!found.has(label)) found.set(label, { label, info, type: "variable", boost: 1 });
    }
  }
  return [...found.values()];
}
