import { parse, printParseErrorCode, visit } from 'jsonc-parser';
import { assertWithinLimits, createNestingError, createValueCountError, LIMITS } from './limits.ts';
import { createMessage } from './messages.ts';
import { stripByteOrderMark, type ParseError, type ParseResult } from './parse-result.ts';

export interface JsonDialect {
  comments?: boolean;
  trailingCommas?: boolean;
}

/** Parses strict JSON plus the extensions that `dialect` allows, ignoring a byte order mark. */
export function parseJson(source: string, dialect: JsonDialect = {}): ParseResult {
  const text = stripByteOrderMark(source);
  try {
    return { data: assertWithinLimits(JSON.parse(text)) };
  } catch (exception) {
    if (!(exception instanceof SyntaxError)) throw exception;
    const error = findFirstError(text, dialect);
    return error ? { error } : { data: parse(text) };
  }
}

/** Parses JSON that may have comments and trailing commas. */
export function parseJsonc(source: string): ParseResult {
  return parseJson(source, { comments: true, trailingCommas: true });
}

function findFirstError(text: string, { comments, trailingCommas }: JsonDialect): ParseError | undefined {
  let error: ParseError | undefined;
  let [depth, valueCount] = [0, 0];
  let lastComma = { end: 0, line: 1 };
  const countValue = (): void => {
    if (++valueCount > LIMITS.values) throw createValueCountError();
  };
  const enterCollection = (): void => {
    countValue();
    if (++depth > LIMITS.nesting) throw createNestingError();
  };
  const describeError = (codeName: string, offset: number, line: number): ParseError => {
    if (lastComma.end > 0 && /^\s*[\]}]$/.test(text.slice(lastComma.end, offset + 1))) {
      return { message: createMessage('trailingComma'), line: lastComma.line };
    }
    if (codeName === 'InvalidCommentToken') return { message: createMessage('comment'), line };
    const code = codeName.replace(/\B[A-Z]/g, ' $&').toLowerCase();
    return { message: createMessage('jsonSyntax', { code }), line };
  };
  visit(
    text,
    {
      onObjectBegin: enterCollection,
      onArrayBegin: enterCollection,
      onObjectEnd: () => depth--,
      onArrayEnd: () => depth--,
      onLiteralValue: countValue,
      onSeparator(character, offset, _length, lineIndex) {
        if (character === ',') lastComma = { end: offset + 1, line: lineIndex + 1 };
      },
      onError(code, offset, _length, lineIndex) {
        error ??= describeError(printParseErrorCode(code), offset, lineIndex + 1);
      },
    },
    { disallowComments: !comments, allowTrailingComma: trailingCommas },
  );
  return error;
}
