import { auditRepositories } from '../../check/run.ts';
import { writeCheckReport } from '../check-report.ts';
import type { Invocation } from '../invocation.ts';

export async function runCommand(invocation: Invocation): Promise<number> {
  return writeCheckReport(invocation, await auditRepositories({ ...invocation.options, dirs: invocation.operands }));
}
