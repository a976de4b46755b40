import { startAgent } from "../agent.ts";
import { startBareServer } from "../languages/bare-server.ts";
import { SUBJECTS, type Subject } from "../languages/subjects.ts";
import { removeServerFiles, serverSymbols } from "../languages/symbols.ts";
import { compare, type Row, timed } from "../measure.ts";
import { chosen, OPTIONS } from "../options.ts";

/** Neither side starts with an index of the project. Both have the machine's Go and Maven caches. */
async function coldRefsRow(subject: Subject): Promise<Row> {
  const project = subject.create();
  const { path, name } = subject.popular;
  const symbol = (await serverSymbols(project, subject)).find((each) => each.path === path && each.name === name);
  if (!symbol) throw new Error(`${path} does not declare ${name}.`);

  const ours = async (): Promise<number> => {
    const agent = await startAgent(project.cwd);
    const time = await timed(async () => {
      const { text } = await agent.call("refs", { path, name, line: symbol.line });
      if (!/ [1-9]\d* binding-proven/.test(text)) throw new Error(`refs proved nothing: ${text}`);
    })();
    await agent.close();
    return time;
  };
  const baseline = async (): Promise<number> => {
    removeServerFiles(project);
    const start = performance.now();
    const server = await startBareServer(project.cwd, subject, path);
    const references = await server.references(symbol);
    const time = performance.now() - start;
    await server.stop();
    removeServerFiles(project);
    if (references.length < 2) throw new Error(`The bare server found no use of ${name}.`);
    return time;
  };
  const work = `Cold \`refs\` of \`${name}\` in ${project.title}, against the bare server`;
  return compare({ work, ours, baseline, atMost: 1.3, pairs: OPTIONS.trials ?? 3 });
}

export default async function* coldRefs(): AsyncIterable<Row> {
  for (const subject of chosen(SUBJECTS)) yield coldRefsRow(subject);
}
