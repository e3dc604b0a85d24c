import { MARKDOWN_FILE, type HostSigns } from '../hosts/shared/signs.ts';

const defineTool = (title: string, directoryName: string, agentsDirectory = 'agents'): HostSigns => ({
  title,
  directoryNames: [directoryName],
  files: [{ role: 'agent', name: MARKDOWN_FILE, path: `${directoryName}/${agentsDirectory}/*.md` }],
});

/** Tools whose agents are recognised and not audited, by id. */
export const OTHER_TOOLS: Readonly<Record<string, HostSigns>> = {
  cursor: {
    title: 'Cursor',
    directoryNames: ['.cursor'],
    files: [
      {
        role: 'agent',
        name: MARKDOWN_FILE,
        path: '.cursor/agents/*.md',
        keys: ['readonly', 'is_background'],
        model: /^(?:fast$|composer-)/,
      },
    ],
  },
  kiro: {
    title: 'Kiro',
    directoryNames: ['.kiro'],
    files: [
      { role: 'agent', name: MARKDOWN_FILE, path: '.kiro/agents/*.md', keys: ['includeMcpJson', 'includePowers'] },
      { role: 'agent', name: /\.json$/, path: '.kiro/agents/*.json', keys: ['toolsSettings', 'toolAliases'] },
    ],
  },
  'qwen-code': defineTool('Qwen Code', '.qwen'),
  // Its settings have the keys of Gemini CLI's.
  antigravity: { ...defineTool('Antigravity', 'antigravity'), directoryNames: ['antigravity', 'antigravity-cli'] },
  factory: defineTool('Factory', '.factory', 'droids'),
  augment: defineTool('Augment', '.augment'),
};
