import { mountApp } from './app.ts';
import { deserializeSnapshot, hasContent, type PageRepo } from './snapshot/deserialize.ts';
import type { Snapshot } from './snapshot/types.ts';
import { auditFiles } from './upload/audit.ts';
import { createTextFile } from './upload/sources.ts';

/** The files of each host's directory in `fixtures/`, by host id. The bundler defines this constant. */
declare const EXAMPLE_FILES: Record<string, [path: string, text: string][]>;

async function auditExample(host: string, texts: readonly [string, string][]): Promise<PageRepo> {
  const files = new Map(texts.map(([path, text]) => [path.replace(/^home\//, '~/'), createTextFile(path, text)]));
  // Loading every file first saves a pass of the audit for each level of references.
  await Promise.all(files.values().map((file) => file.load()));
  const { repo } = await auditFiles(host, files, { hosts: [host] });
  return { ...repo, name: repo.setups[0]?.host.title ?? host, isExample: true };
}

function auditExamples(): Promise<PageRepo[]> {
  return Promise.all(Object.entries(EXAMPLE_FILES).map(([host, texts]) => auditExample(host, texts)));
}

/** If the audited repos are all empty, the page shows the example of each host instead. */
async function startApp(): Promise<void> {
  const snapshot = JSON.parse(document.getElementById('snapshot')?.textContent ?? '') as Snapshot;
  const repos = await deserializeSnapshot(snapshot);
  const [first, ...others] = repos.some(hasContent) ? repos : await auditExamples();
  if (first) mountApp([first, ...others], snapshot);
}

void startApp();
