import { describe, expect, test } from 'vitest';
import { createAgentFile, createMarkdown, loadProject, SETTINGS, toJson } from './support.ts';

describe('--agent', () => {
  const unloadable = { '.claude/agents/lead.md': `\n${createMarkdown('lead', 'model: haiku')}` };

  test('stops the host from 2.1.191 if its agent does not load, and the cause is still reported', () => {
    const { resolve, diagnostics } = loadProject(unloadable, { hostArgs: ['--agent', 'lead'] });
    expect([resolve('main', '2.1.190').status, resolve('main', '2.1.191').status]).toEqual(['runs', 'fails']);
    expect(diagnostics().map(({ rule }) => rule)).toContain('not-loaded');
  });

  test('stops the host if it names a project agent in bare mode', () => {
    const { resolve } = loadProject(createAgentFile('lead'), { hostArgs: ['--bare', '--agent', 'lead'] });
    expect(resolve('main').status).toBe('fails');
  });

  test('makes only the main model unknown if no audited file defines its agent', () => {
    const files = createAgentFile('pinned', 'model: claude-opus-4-6');
    const { resolve } = loadProject(files, { hostArgs: ['--agent', 'lead'] });
    expect([resolve('main').status, resolve('pinned').model]).toEqual(['unknown', 'claude-opus-4-6']);
  });

  test('leaves the main model to --model if no audited file defines its agent', () => {
    const { resolve } = loadProject({}, { hostArgs: ['--agent', 'lead', '--model', 'acme-flag'] });
    expect(resolve('main').model).toBe('acme-flag');
  });

  test('selects no agent if it is empty', () => {
    const files = { ...createAgentFile('lead', 'model: haiku'), [SETTINGS]: toJson({ agent: 'lead' }) };
    expect(loadProject(files, { hostArgs: ['--agent', ''] }).resolve('main').model).toBe('claude-opus-5-6');
  });
});

describe('a denied default model without a replacement', () => {
  const files = { '<managed>': toJson({ deniedModels: ['opus', 'sonnet', 'haiku'] }) };

  test('stops the host, and with it every subagent', () => {
    const { resolve } = loadProject({ ...files, ...createAgentFile('a', 'model: fable') });
    expect([resolve('main').status, resolve('a').status]).toEqual(['fails', 'fails']);
  });

  test('is unknown if an input that is not modelled could select another model', () => {
    expect(loadProject(files, { hostArgs: ['--resume', 'id'] }).resolve('main').status).toBe('unknown');
  });
});
