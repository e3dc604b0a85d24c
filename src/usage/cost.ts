import type { Price } from '../engine/catalogue.ts';
import type { TokenCounts } from '../logs/reader.ts';

/**
 * Summed tokens by the prompt size of their requests, in steps of {@link PROMPT_SIZE_STEP} rounded up. Long-context
 * prices apply per request, so this is what repricing on any model needs.
 */
export type TokensByPromptSize = Map<number, TokenCounts>;

const PROMPT_SIZE_STEP = 1000;
const TOKENS_PER_PRICE_UNIT = 1e6;

export function createTokenCounts(): TokenCounts {
  return { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0 };
}

export function addTokenCounts(total: TokenCounts, tokens: TokenCounts): TokenCounts {
  total.input += tokens.input;
  total.output += tokens.output;
  total.cacheRead += tokens.cacheRead;
  total.cacheWrite += tokens.cacheWrite;
  total.cacheWrite1h += tokens.cacheWrite1h;
  return total;
}

/** The prompt size of one request, as a key of {@link TokensByPromptSize}. */
export function getPromptSize({ input, cacheRead, cacheWrite, cacheWrite1h }: TokenCounts): number {
  return Math.ceil((input + cacheRead + cacheWrite + cacheWrite1h) / PROMPT_SIZE_STEP) * PROMPT_SIZE_STEP;
}

/** In US dollars. Returns `NaN` if the price of a category that has tokens is unknown. */
export function computeRequestCost(price: Price | undefined, tokens: TokenCounts, promptSize: number): number {
  if (!price) return Number.NaN;
  const rates = price.longContext && promptSize > price.longContext.above ? price.longContext : price;
  // A provider that lists cache reads but not cache writes bills the writes as input.
  const cacheWriteRate = rates.cacheWrite ?? (rates.cacheRead === undefined ? Number.NaN : rates.input);
  const cacheCost =
    (tokens.cacheRead && tokens.cacheRead * (rates.cacheRead ?? Number.NaN)) +
    (tokens.cacheWrite && tokens.cacheWrite * cacheWriteRate) +
    (tokens.cacheWrite1h && tokens.cacheWrite1h * (rates.cacheWrite1h ?? cacheWriteRate));
  return (tokens.input * rates.input + tokens.output * rates.output + cacheCost) / TOKENS_PER_PRICE_UNIT;
}

/** The sum of `costs`, or `null` if any is unknown. */
export function sumCosts(costs: Iterable<number | null>): number | null {
  const total = Iterator.from(costs).reduce<number>((sum, cost) => sum + (cost ?? Number.NaN), 0);
  return Number.isNaN(total) ? null : total;
}

/** The cost of `tokens`, or `null` if a price is unknown. */
export function computeCost(price: Price | undefined, tokens: TokensByPromptSize): number | null {
  return sumCosts(tokens.entries().map(([promptSize, counts]) => computeRequestCost(price, counts, promptSize)));
}
