import { previewRepositories } from '../../check/preview.ts';
import { writeCheckReport } from '../check-report.ts';
import type { Invocation } from '../invocation.ts';

export async function runCommand(invocation: Invocation): Promise<number> {
  return writeCheckReport(invocation, await previewRepositories({ ...invocation.options, dirs: invocation.operands }));
}
