import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseFrontmatter } from "@earendil-works/pi-coding-agent";

export type Skill = "code-review" | "simplify";

/** One thing to look for: a Markdown file in a skill's `angles` folder. */
export interface Angle {
  name: string;
  /** Angles of one group share an agent at `medium`. */
  group: string;
  /** Names of the project's own files whose text the agent is given. */
  files: string[];
  text: string;
}

const SKILLS = fileURLToPath(new URL("../../skills", import.meta.url));

export async function readInstructions(skill: Skill, name: string): Promise<string> {
  return (await readFile(join(SKILLS, skill, `${name}.md`), "utf8")).trim();
}

export async function readAngles(skill: Skill): Promise<Angle[]> {
  const files = (await readdir(join(SKILLS, skill, "angles"))).filter((file) => file.endsWith(".md")).sort();
  return Promise.all(
    files.map(async (file) => {
      const name = basename(file, ".md");
      const source = await readInstructions(skill, `angles/${name}`);
      const { frontmatter, body } = parseFrontmatter<{ group?: string; files?: string[] }>(source);
      return { name, group: frontmatter.group ?? name, files: frontmatter.files ?? [], text: body };
    }),
  );
}
