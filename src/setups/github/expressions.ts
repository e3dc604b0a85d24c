import type { Setting } from '../../core/setting.ts';
import { createSetting, DYNAMIC_PLACEHOLDER } from '../../hosts/shared/dynamic.ts';
import type { Field } from '../../hosts/shared/field.ts';

const EXPRESSION = /\$\{\{([^]*?)(?:\}\}|$)/g;
const TOKEN = /'(?:[^']|'')*'|[\w.*-]+|&&|\|\||[=!<>]=|\S/g;
/** A longer expression is unknown. This bounds the depth of recursion. */
const MAX_TOKENS = 200;
const MAX_TEXT_LENGTH = 2 ** 18;

/** `undefined` stands for a value that is only known at run time. */
export type Value = (Setting & { isFalsy?: boolean }) | undefined;

/** Returns the value of a property such as `matrix.model`, given as its segments. */
export type ContextLookup = (path: string[]) => Value;

function isTruthy(value: Value): boolean | undefined {
  return !value || value.isDynamic ? undefined : !value.isFalsy && value.value !== '';
}

function fromBoolean(value: boolean | undefined): Value {
  return value === undefined ? undefined : { value: String(value), isFalsy: !value };
}

/** Evaluates literals, properties, `!`, `==`, `!=`, `&&` and `||`. Anything else is unknown. */
class Evaluator {
  private readonly tokens: string[];
  private readonly lookup: ContextLookup;

  constructor(source: string, lookup: ContextLookup) {
    // `a['b']` is `a.b`.
    this.tokens = (source.replace(/\['([\w-]+)'\]/g, '.$1').match(TOKEN) ?? []).reverse();
    this.lookup = lookup;
  }

  evaluate(): Value {
    if (this.tokens.length > MAX_TOKENS) return undefined;
    const value = this.parseOr();
    return this.tokens.length === 0 ? value : undefined;
  }

  private accept(token: string): boolean {
    return this.tokens.at(-1) === token && this.tokens.pop() !== undefined;
  }

  /** The result is the first operand whose truth is `stopValue`, or else the last. */
  private parseLogical(operator: string, stopValue: boolean, parseOperand: () => Value): Value {
    let left = parseOperand();
    while (this.accept(operator)) {
      const [truth, right] = [isTruthy(left), parseOperand()];
      if (truth !== stopValue) left = truth === undefined ? undefined : right;
    }
    return left;
  }

  private parseOr(): Value {
    return this.parseLogical('||', true, () => this.parseLogical('&&', false, () => this.parseEquality()));
  }

  private parseEquality(): Value {
    const left = this.parseOperand();
    const isEquality = this.accept('==');
    if (!isEquality && !this.accept('!=')) return left;
    const right = this.parseOperand();
    if (!left || !right || left.isDynamic || right.isDynamic) return undefined;
    const isEqual = left.value.toLowerCase() === right.value.toLowerCase();
    // Operands of different types are compared as numbers, which is not modelled.
    if (!isEqual && !isTruthy(left) && !isTruthy(right)) return undefined;
    return fromBoolean(isEqual === isEquality);
  }

  private parseOperand(): Value {
    const token = this.tokens.pop() ?? '';
    if (token === '!') {
      const truth = isTruthy(this.parseOperand());
      return fromBoolean(truth === undefined ? undefined : !truth);
    }
    if (token === '(' || this.accept('(')) {
      let value = this.parseOr();
      while (this.accept(',')) value = this.parseOr();
      // The result of a function call is unknown.
      return this.accept(')') && token === '(' ? value : undefined;
    }
    if (token.startsWith("'")) return { value: token.slice(1, -1).replaceAll("''", "'") };
    if (/^(?:true|false|\d+)$/.test(token)) return { value: token, isFalsy: token === 'false' || token === '0' };
    return token === 'null' ? { value: '' } : this.lookup(token.split('.'));
  }
}

/**
 * The scalar at `field` with its expressions replaced. A value that is one property keeps the location of that
 * property, which is the line to edit.
 */
export function interpolateField(field: Field, lookup: ContextLookup): Value {
  const setting = field.scalarSetting;
  if (field.value === false || field.value === 0) return setting && { ...setting, isFalsy: true };
  if (!setting?.value.includes('${{')) return setting;
  let whole: Value;
  let length = 0;
  const text = setting.value.replace(EXPRESSION, (match, source: string) => {
    const value = new Evaluator(source, lookup).evaluate();
    if (match === setting.value.trim()) whole = value;
    length += value?.value.length ?? 0;
    return value && length <= MAX_TEXT_LENGTH ? value.value : DYNAMIC_PLACEHOLDER;
  });
  const result = createSetting(text, (!whole?.isDynamic && whole?.sourceRef) || setting.sourceRef);
  return whole?.isFalsy ? { ...result, isFalsy: true } : result;
}

/** Whether a step or job with the `if` at `condition` runs. `undefined` if that is only known at run time. */
export function evaluateCondition(condition: Field, lookup: ContextLookup): boolean | undefined {
  const source = condition.scalarSetting?.value.trim().replace(/^\$\{\{([^]*)\}\}$/, '$1');
  if (source === undefined || /^\s*(?:always|success)\(\)\s*$/.test(source)) return true;
  return isTruthy(new Evaluator(source, lookup).evaluate());
}
