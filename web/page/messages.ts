// What crosses to and from Rust. `src/live/` says what each field means.

export interface Input {
  text: string;
  files: Record<string, string>;
  values: Record<string, string>;
  sweep: [name: string, values: string] | null;
}

export interface Outline {
  config: boolean;
  params: [name: string, value: string][];
}

export interface Progress {
  looks: number;
  done: boolean;
  text: string;
}

export interface Shown {
  html: string | null;
  files: [name: string, text: string][];
  warnings: Problem[];
}

export interface Problem {
  place: [line: number, column: number] | null;
  text: string;
}

export interface Vocabulary {
  keywords: string[];
  functions: [name: string, help: string][];
}
