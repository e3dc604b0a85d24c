import type { Host } from '../../src/engine/host.ts';
import { HOSTS } from '../../src/hosts/index.ts';
import { formatTable, writeSections } from '../docs/sections.ts';
import { readCases } from './files.ts';

const HEADINGS = ['Host', 'Verified through', 'Releases in the data', 'Releases run', 'Cases', 'Runs', 'Observations'];

/** The releases on which at least one stored case of `host` has run. */
export function listMeasuredReleases(host: Host): string[] {
  const groups = [...readCases(host).keys()].flatMap(({ observed }) => observed);
  return [...new Set(groups.flatMap(({ releases }) => releases))];
}

function createCoverageRow(host: Host): string[] {
  const cases = [...readCases(host).keys()];
  const groups = cases.flatMap(({ observed }) => observed);
  const runs = groups.flatMap(({ releases }) => releases);
  const observationCount = groups.reduce(
    (sum, { releases, results }) => sum + releases.length * results.filter(Boolean).length,
    0,
  );
  const counts = [
    Object.keys(host.data.releases).length,
    new Set(runs).size,
    cases.length,
    runs.length,
    observationCount,
  ];
  return [host.title, host.data.verified.through, ...counts.map((count) => count.toLocaleString('en'))];
}

/** Regenerates the coverage table in `docs/evidence.md` from the stored observations. */
export async function writeCoverage(): Promise<void> {
  const rows = await Promise.all(HOSTS.map(async (entry) => createCoverageRow((await entry.load()).host)));
  await writeSections('docs/evidence.md', { coverage: formatTable(HEADINGS, rows) });
}
