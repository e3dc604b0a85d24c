/** Times whole processes on generated repos, and prints Markdown tables. Usage: `npm run benchmark -- [SUITE...]`. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { formatMarkdownTable } from '../../src/reporters/markdown-blocks.ts';
import {
  generateClaudeCodeFiles,
  OTHER_HOSTS,
  generateSourceFiles,
  stageAgentEdit,
  writeRepo,
  type Files,
} from './repos.ts';
import { measurePeakMemory, measureMedianTimes, type BenchmarkCommand } from './timing.ts';

const PEERS = ['@carlrannaberg/cclint@0.2.10', 'claude-code-lint@0.5.0'];

const tempDirectory = mkdtempSync(join(tmpdir(), 'subagent-audit-benchmark-'));
const createRepo = (...parts: Files[]): string => writeRepo(mkdtempSync(join(tempDirectory, 'repo-')), ...parts);
const createNodeCommand = (name: string, cwd: string, ...args: string[]): BenchmarkCommand => ({
  name,
  cwd,
  command: [process.execPath, ...args],
});
const createAuditCommand = (cwd: string, ...args: string[]): BenchmarkCommand =>
  createNodeCommand(`\`${args.join(' ') || 'check'}\``, cwd, resolve('dist/cli.js'), ...args);
const formatMilliseconds = (time = NaN): string => `${Math.round(time)} ms`;
const formatRatio = (time = NaN, other = NaN): string => `${(time / other).toFixed(2)}x`;

function benchmarkPeers(): string {
  execFileSync('npm', ['install', '--prefix', tempDirectory, '--ignore-scripts', '--no-audit', ...PEERS], {
    stdio: 'ignore',
  });
  const getBinPath = (name: string): string => join(tempDirectory, 'node_modules/.bin', name);
  const createCommands = (cwd: string): BenchmarkCommand[] => [
    { ...createAuditCommand(cwd), name: 'subagent-audit' },
    createNodeCommand('`node -e 0`', cwd, '-e', '0'),
    createNodeCommand('cclint', cwd, getBinPath('cclint'), '--root', '.'),
    createNodeCommand('claude-code-lint', cwd, getBinPath('claudelint'), 'check-all', '--no-cache'),
  ];
  const [small, large] = [
    measureMedianTimes(createCommands(createRepo(generateClaudeCodeFiles(10, 0))), 21),
    measureMedianTimes(createCommands(createRepo(generateClaudeCodeFiles(1000, 1000))), 21),
  ];
  const rows = createCommands('').map(({ name }, index) => [
    name,
    ...[small, large].flatMap((times) => [formatMilliseconds(times[index]), formatRatio(times[index], times[0])]),
  ]);
  return formatMarkdownTable(['', '10 agents', 'Relative time', '1,000 agents, 1,000 skills', 'Relative time'], rows);
}

function benchmarkScale(): string {
  const [small, large, huge] = [
    createRepo(generateClaudeCodeFiles(10, 0)),
    createRepo(generateClaudeCodeFiles(1000, 1000)),
    createRepo(generateClaudeCodeFiles(10_000, 10_000)),
  ];
  const [largeTime, hugeTime] = measureMedianTimes([createAuditCommand(large), createAuditCommand(huge)], 7);
  const measureRanges = (cwd: string, size: string): string[] => {
    const [singleReleaseTime, rangeTime] = measureMedianTimes(
      [createAuditCommand(cwd, '--range', '2.1.251'), createAuditCommand(cwd, '--range', '2.1.x')],
      61,
    );
    return [
      `Every 2.1.x release, ${size}`,
      formatMilliseconds(rangeTime),
      `${formatRatio(rangeTime, singleReleaseTime)} one release`,
    ];
  };
  const measureWithOtherFiles = (title: string, ...parts: Files[]): string[] => {
    const cwd = createRepo(generateClaudeCodeFiles(10, 0), [['.gitignore', 'node_modules\n']], ...parts);
    stageAgentEdit(cwd);
    const [audit, hook, status] = measureMedianTimes(
      [createAuditCommand(cwd), createAuditCommand(cwd, '--staged'), { name: 'git', cwd, command: ['git', 'status'] }],
      7,
    );
    rmSync(cwd, { recursive: true });
    return [
      title,
      `${formatMilliseconds(audit)}; with \`--staged\` ${formatMilliseconds(hook)}`,
      `${formatRatio(audit, status)} and ${formatRatio(hook, status)} \`git status\` (${formatMilliseconds(status)})`,
    ];
  };
  return formatMarkdownTable(
    ['Input', 'Time', 'Ratio'],
    [
      [
        '10,000 agents, 10,000 skills',
        `${formatMilliseconds(hugeTime)}, ${Math.round(measurePeakMemory(createAuditCommand(huge)))} MB`,
        `${formatRatio(hugeTime, largeTime)} a tenth of that input`,
      ],
      measureRanges(large, '1,000 agents and 1,000 skills'),
      measureRanges(small, '10 agents'),
      measureWithOtherFiles('200,000 other files, tracked', generateSourceFiles(200_000, 'src')),
      measureWithOtherFiles('200,000 other files in `node_modules`', generateSourceFiles(200_000, 'node_modules')),
    ],
  );
}

function benchmarkInterfaces(): string {
  const formats = ['json', 'sarif', 'github', 'markdown', 'gitlab', 'html'].map((format) => ['--format', format]);
  const commands = [
    [],
    ...formats,
    ['--base', 'HEAD'],
    ['--staged'],
    ['list'],
    ['list', '--format', 'json'],
    ['explain', 'agent-1'],
    ['releases'],
    ['preview', '--provider', 'bedrock'],
  ];
  const fixes = ['old', 'new'].map((keep) => ['fix', '--keep', keep, '--dry-run']);
  const createCommands = (agents: number, skills: number): BenchmarkCommand[] => {
    const cwd = createRepo(generateClaudeCodeFiles(agents, skills));
    stageAgentEdit(cwd);
    const summary = writeRepo(join(tempDirectory, `runner-${agents}`), [
      ['summary', ''],
      ['output', ''],
    ]);
    const env = {
      GITHUB_WORKSPACE: cwd,
      INPUT_BASE: 'HEAD',
      GITHUB_STEP_SUMMARY: join(summary, 'summary'),
      GITHUB_OUTPUT: join(summary, 'output'),
    };
    return [
      ...[...commands, ...fixes].map((args) => createAuditCommand(cwd, ...args)),
      { ...createNodeCommand('The Action, with a base', cwd, resolve('dist/action.js')), env },
      ...Object.entries(OTHER_HOSTS).map(([id, files]) => createAuditCommand(createRepo(files(agents)), '--host', id)),
    ];
  };
  const benchmarks = createCommands(10, 0);
  const [small, large] = [measureMedianTimes(benchmarks, 7), measureMedianTimes(createCommands(1000, 1000), 3)];
  const [multiRepoTime] = measureMedianTimes(
    [
      createAuditCommand(
        tempDirectory,
        ...Array.from({ length: 100 }, () => createRepo(generateClaudeCodeFiles(10, 0))),
      ),
    ],
    5,
  );
  const rows = benchmarks.map(({ name }, index) => [
    name,
    formatMilliseconds(small[index]),
    formatMilliseconds(large[index]),
  ]);
  return formatMarkdownTable(
    ['', '10 agents', '1,000 agents'],
    [...rows, ['100 repos at once', formatMilliseconds(multiRepoTime), '']],
  );
}

const SUITES = { peers: benchmarkPeers, scale: benchmarkScale, interfaces: benchmarkInterfaces };

try {
  console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0]?.model}`);
  const selectedSuites = process.argv.slice(2);
  for (const [name, suite] of Object.entries(SUITES)) {
    if (selectedSuites.length === 0 || selectedSuites.includes(name)) console.log(`\n${name}\n\n${suite()}`);
  }
} finally {
  rmSync(tempDirectory, { recursive: true, force: true });
}
