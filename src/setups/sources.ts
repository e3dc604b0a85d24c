import { deduplicate } from '../core/collections.ts';
import { getAncestors, basename, dirname, getChildPath } from '../workspace/paths.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { findWorkflows, GITLAB_FILE, readReachableFiles } from './ci/files.ts';
import type { SetupCollector } from './collector.ts';
import { findNestedMiseFiles, MISE_FILE } from './mise-files.ts';
import { isDevcontainer } from './names.ts';

/** Files of one kind, and their reader, which is imported only if such files exist. */
interface Source {
  paths: string[];
  loadReader: () => Promise<{ readFiles: (collector: SetupCollector, paths: readonly string[]) => void }>;
}

const DOCKERFILE = /^(?:(?:Docker|Container)file(?:[.-][\w.-]+)?|[\w.-]+\.[Dd]ockerfile)$/;
const NOT_A_DOCKERFILE = /\.(?:dockerignore|md)$/;
const MISE_DIRECTORIES = new Set(['.config', '.mise', 'mise']);

/** A call of another repo's workflow, or a GitLab include. It may start a host that the file does not name. */
const CI_CALL = /\.github\/workflows\/[\w.-]+@|^include:|^ +trigger:/m;

const PLAIN_NAMES = new Set(['package.json', '.tool-versions', '.envrc', '.devcontainer']);

function isContainer(name: string): boolean {
  return isDevcontainer(name) || (DOCKERFILE.test(name) && !NOT_A_DOCKERFILE.test(name));
}

function isCandidate(name: string): boolean {
  // This runs for every name in the repo, so a fast test precedes the exact ones.
  return PLAIN_NAMES.has(name) || (/file|mise|devcontainer/.test(name) && (isContainer(name) || MISE_FILE.test(name)));
}

/** The files that may pin or start a host: at or below the start directory, and directly in each of its ancestors. */
function findCandidateFiles(workspace: Workspace): string[] {
  const ancestorEntries = getAncestors(workspace.start)
    .slice(1)
    .flatMap((directory) => workspace.listDirectory(directory).map(({ name }) => getChildPath(directory, name)));
  const paths = [...workspace.findPaths(isCandidate), ...ancestorEntries.filter((path) => isCandidate(basename(path)))];
  return paths.flatMap((path) =>
    basename(path) === '.devcontainer' ? workspace.listFiles(path, { accept: isContainer, depth: 2 }) : path,
  );
}

/** The files that may pin or start a host, grouped by reader. */
export function findSources(workspace: Workspace, matchesHost: (text: string) => boolean): Source[] {
  const mentionsHost = (path: string): boolean => matchesHost(workspace.readFile(path) ?? '');
  const candidates = findCandidateFiles(workspace);
  const filterByName = (accept: (name: string) => boolean): string[] =>
    candidates.filter((path) => accept(basename(path)));
  const findByName = (expectedName: string): string[] =>
    filterByName((name) => name === expectedName).filter(mentionsHost);

  const miseParents = workspace.findPaths((name) => MISE_DIRECTORIES.has(name)).map(dirname);
  const nestedMisePaths = deduplicate([...getAncestors(workspace.start), ...miseParents]).flatMap((directory) =>
    findNestedMiseFiles(workspace, directory),
  );
  const findCiSources = (paths: string[]): string[] =>
    paths.filter((path) =>
      readReachableFiles(workspace, [path]).some(
        ({ text, path: file }) => matchesHost(text) || (/\.ya?ml$/.test(file) && CI_CALL.test(text)),
      ),
    );
  const mise = deduplicate([...filterByName((name) => MISE_FILE.test(name)), ...nestedMisePaths]);
  // A devcontainer need not name the host to set its version: it passes arguments to a Dockerfile.
  const containers = filterByName(isContainer);

  const sources: Source[] = [
    { paths: findByName('package.json'), loadReader: () => import('./packages.ts') },
    { paths: findByName('.tool-versions'), loadReader: () => import('./tool-versions.ts') },
    { paths: mise.filter(mentionsHost), loadReader: () => import('./mise.ts') },
    { paths: findByName('.envrc'), loadReader: () => import('./envrc.ts') },
    { paths: containers.some(mentionsHost) ? containers : [], loadReader: () => import('./containers.ts') },
    { paths: findCiSources(findWorkflows(workspace)), loadReader: () => import('./github/workflows.ts') },
    {
      paths: findCiSources(workspace.getKind(GITLAB_FILE) ? [GITLAB_FILE] : []),
      loadReader: () => import('./gitlab/jobs.ts'),
    },
  ];
  return sources.filter(({ paths }) => paths.length > 0);
}
