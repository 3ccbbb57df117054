// A field for each parameter, and the choice of one to sweep.

import type { Saved } from "./address.ts";
import { element, make } from "./dom.ts";
import type { Outline } from "./messages.ts";

type Typed = Omit<Saved, "text">;

export class Fields {
  private readonly box = element("params", HTMLFieldSetElement);
  private readonly fields = element("fields", HTMLDivElement);
  private readonly swept = element("swept", HTMLSelectElement);
  private readonly range = element("range", HTMLInputElement);
  private params: Outline["params"] = [];
  typed: Typed = { values: new Map(), sweep: "", over: "" };

  constructor(onEdit: () => void) {
    this.box.addEventListener("input", () => {
      const inputs = [...this.fields.querySelectorAll("input")].filter(({ value }) => value.trim());
      const values = new Map(inputs.map(({ name, value }) => [name, value]));
      this.typed = { values, sweep: this.swept.value, over: this.range.value };
      this.showSweep();
      onEdit();
    });
  }

  reset(typed: Typed): void {
    this.typed = typed;
    this.show([]);
  }

  /** An empty field stands for the value in the text, which it shows in grey. */
  show(params: Outline["params"]): void {
    // Fields that stay the same keep the focus.
    if (JSON.stringify(params) === JSON.stringify(this.params)) return;
    this.params = params;
    const field = ([name, placeholder]: [string, string]): HTMLLabelElement => {
      const value = this.typed.values.get(name) ?? "";
      const input = make("input", {
        name,
        placeholder,
        value,
        spellcheck: false,
        autocapitalize: "off",
      });
      return make("label", {}, make("span", {}, name), input);
    };
    this.fields.replaceChildren(...params.map(field));
    const choices = params.map(
      ([name]) => new Option(name, name, false, name === this.typed.sweep),
    );
    this.swept.replaceChildren(new Option("nothing", ""), ...choices);
    this.range.value = this.typed.over;
    this.box.hidden = params.length === 0;
    this.showSweep();
  }

  private showSweep(): void {
    element("over", HTMLLabelElement).hidden = !this.swept.value;
    for (const input of this.fields.querySelectorAll("input")) {
      input.disabled = input.name === this.swept.value;
    }
  }
}
