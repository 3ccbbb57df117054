// The examples, which the build reads from the cookbook and from configs/.

import cookbook from "../../docs/cookbook.md?raw";

export interface Example {
  title: string;
  text: string;
}

const found = import.meta.glob<string>("../../configs/**/*.*", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** The files of configs/, by the paths that its configs call them. */
export const FILES: Record<string, string> = Object.fromEntries(
  Object.entries(found).map(([path, text]) => [path.replace("../../configs/", ""), text]),
);

/** A recipe's question takes the place of the file's name in its first line. */
function recipes(): Example[] {
  const sections = cookbook.matchAll(/^## (.+)$[\s\S]*?^```(?:text|toml)\n#.*\n([\s\S]*?)^```/gm);
  return [...sections].map(([, title = "", rest]) => ({ title, text: `# ${title}\n${rest}` }));
}

function filesEnding(ending: string): Example[] {
  const files = Object.entries(FILES).filter(([path]) => path.endsWith(ending));
  return files.map(([path, text]) => ({ title: path.replace(/.*\//, ""), text }));
}

export const EXAMPLES: Record<string, Example[]> = {
  Cookbook: recipes(),
  Programs: filesEnding(".odds"),
  "Configs: knockout, dice and ladders": filesEnding(".toml"),
};
