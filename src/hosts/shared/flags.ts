import type { Setting } from '../../core/setting.ts';

/** The last value in `args` of a flag with any of `names`, as `--flag value` or `--flag=value`. */
export function getFlagValue(args: readonly Setting[] | undefined, ...names: string[]): Setting | undefined {
  let setting: Setting | undefined;
  for (const [index, arg] of args?.entries() ?? []) {
    if (arg.value === '--') break;
    if (names.includes(arg.value)) setting = args?.[index + 1];
    const inlineFlag = names.find((name) => arg.value.startsWith(`${name}=`));
    if (inlineFlag) setting = { ...arg, value: arg.value.slice(inlineFlag.length + 1) };
  }
  return setting;
}

/** Every value of a repeatable flag. */
export function getFlagValues(args: readonly Setting[], ...names: string[]): Setting[] {
  return args.flatMap(
    (arg, index) => getFlagValue(names.includes(arg.value) ? args.slice(index, index + 2) : [arg], ...names) ?? [],
  );
}

export function hasFlag(args: readonly Setting[] | undefined, flag: string): boolean {
  return args?.some(({ value }) => value === flag) ?? false;
}
