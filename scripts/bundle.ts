/** Builds `dist/`: CommonJS, which starts sooner than ES modules, split so that a run loads only what it uses. */
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build, type BuildOptions } from 'rolldown';
import { createEagerCompilationPlugin } from './bundle/eager.ts';
import { createGrayMatterPlugin } from './bundle/gray-matter.ts';
import { createJsYamlPlugin } from './bundle/js-yaml.ts';
import { createLicenceNoticesPlugin } from './bundle/notices.ts';
import { buildPage } from './bundle/page.ts';
import { createJsonDataPlugin, groupStartupChunks } from './bundle/startup.ts';
import { createValidatorsPlugin } from './bundle/validators.ts';

const entries = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.entry.ts'))
  .sort()
  .map((path): [string, string] => [basename(path, '.entry.ts'), `src/${path}`]);

const options: BuildOptions = {
  input: { index: 'src/index.ts', ...Object.fromEntries(entries) },
  platform: 'node',
  preserveEntrySignatures: 'allow-extension',
  resolve: { mainFields: ['module', 'main'] },
  treeshake: {
    // jsonc-parser fills its formatter's tables when it is loaded, and @actions/core loads an HTTP client.
    moduleSideEffects: [{ test: /jsonc-parser|@actions[\\/]|undici|tunnel/, sideEffects: false }],
  },
  // The Action runs on node24, GitHub's newest runtime.
  transform: { target: 'node24' },
  output: {
    dir: 'dist',
    format: 'cjs',
    strict: true,
    minify: true,
    // ASCII source loads as a one-byte string, without decoding.
    charset: 'ascii',
    chunkFileNames: 'chunks/[name].js',
    codeSplitting: groupStartupChunks(),
    comments: false,
  },
};

rmSync('dist', { recursive: true, force: true });
const pageModules = await buildPage('dist/page');
await build({
  ...options,
  plugins: [
    createValidatorsPlugin(),
    createGrayMatterPlugin(),
    createJsYamlPlugin(),
    createJsonDataPlugin(),
    createEagerCompilationPlugin('core'),
    createLicenceNoticesPlugin(pageModules),
  ],
});
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
chmodSync('dist/cli.js', 0o755);
execFileSync('tsc', ['--project', 'scripts/bundle/tsconfig.types.json'], { stdio: 'inherit' });
