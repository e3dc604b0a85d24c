import { hash } from 'node:crypto';
import { isRecord } from '../../../core/collections.ts';
import type { Case } from '../../../verify/case.ts';
import type { TestEnvironment } from '../../../verify/driver.ts';
import { parseFrontMatter } from '../../../workspace/front-matter.ts';
import { dirname, join } from '../../../workspace/paths.ts';
import { parseSettings } from '../load/settings.ts';

const USER_SETTINGS = '~/.gemini/settings.json';

const API_KEY_SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
};

/** The host loads a project's agent only if the user has acknowledged the hash of its file. */
function hashProjectAgents({ files, cwd = '.' }: Case): Record<string, string> {
  const agents = Object.entries(files).filter(([path]) => dirname(path) === join(cwd, '.gemini/agents'));
  const hashes = agents.map(([, text]) => [parseFrontMatter(text)?.keys.name, hash('sha256', text)]);
  return Object.fromEntries(hashes);
}

/** Writes the results of the interactive prompts: API key authentication, project trust and agent acknowledgements. */
export function writeUserState(testCase: Case, environment: TestEnvironment): void {
  const { data } = parseSettings(testCase.files[USER_SETTINGS] ?? '{}');
  if (isRecord(data)) environment.writeFile(USER_SETTINGS, JSON.stringify({ ...data, ...API_KEY_SETTINGS }));
  environment.writeFile('~/.gemini/trustedFolders.json', JSON.stringify({ '<repo>': 'TRUST_FOLDER' }));
  if (testCase.launch?.acknowledged === false) return;
  const acknowledged = { [join('<repo>', testCase.cwd ?? '.')]: hashProjectAgents(testCase) };
  environment.writeFile('~/.gemini/acknowledgments/agents.json', JSON.stringify(acknowledged));
}
