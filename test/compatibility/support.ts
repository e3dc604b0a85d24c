import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { createTempDirectory } from '../git/repo.ts';
import { PROJECT, createRepo, runCli } from '../support/cli.ts';

export interface CaseReference {
  host: string;
  /** The id of a case in `test/observed/<host>/`. */
  id: string;
  range: string;
}

/** Writes an observed case to disk. Returns its repo and the arguments that audit it. */
export function writeObservedCase({ host, id, range }: CaseReference) {
  const { files } = JSON.parse(readFileSync(join(PROJECT, `test/observed/${host}/${id}.json`), 'utf8'));
  const entries = Object.entries<string>(files).filter(([path]) => path !== '<managed>');
  const home = createRepo(
    Object.fromEntries(entries.flatMap(([path, text]) => (path.startsWith('~/') ? [[path.slice(2), text]] : []))),
  );
  const repo = createRepo(Object.fromEntries(entries.filter(([path]) => !path.startsWith('~/'))));
  for (const name of Object.keys(process.env)) if (!['PATH', 'TMPDIR'].includes(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', home.root);
  onTestFinished(() => void vi.unstubAllEnvs());
  return { repo, args: [repo.root, '--host', host, '--range', range, '--user', '--verbose'] };
}

/** The fingerprints of one run in both formats. */
export async function getFingerprints(args: string[]): Promise<{ gitLab: string[]; sarif: string[] }> {
  const sarifFile = join(createTempDirectory(), 'report.sarif');
  const { out } = await runCli(...args, '--format', 'gitlab', '--format', `sarif:${sarifFile}`);
  return {
    gitLab: JSON.parse(out).map(({ fingerprint }: { fingerprint: string }) => fingerprint),
    sarif: JSON.parse(readFileSync(sarifFile, 'utf8')).runs[0].results.map(
      ({ partialFingerprints }: { partialFingerprints: Record<string, string> }) =>
        partialFingerprints['subagentAudit/v1'],
    ),
  };
}
