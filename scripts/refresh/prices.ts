import { calcPrice, findProvider, type MatchLogic, type ModelPrice } from '@pydantic/genai-prices';
import { deduplicate } from '../../src/core/collections.ts';
import type { Price, TokenPrices } from '../../src/engine/catalogue.ts';

/** By provider id in the data set: the ids of the models that a coding agent can run on. */
const MODEL_ID_PATTERNS: Readonly<Record<string, RegExp>> = {
  anthropic: /^claude-(?:[a-z]+-[4-9](?:-\d)?|3(?:-\d)?-[a-z]+)$/,
  openai: /^(?:gpt-(?:4o|4\.1|oss-\d+b|[5-9](?:\.\d+)?)|o[3-9])(?:-[a-z]+)*$/,
  google: /^gemini-[2-9](?:\.\d+)?(?:-[a-z]+)+$/,
  deepseek: /^deepseek-/,
  moonshotai: /^kimi-/,
};
const NON_CODING_MODEL = /audio|chat(?:-latest)?(?<!deepseek-chat)$|image|live|realtime|search|transcribe|tts/;

const PRICE_KEYS = {
  input: 'input_mtok',
  output: 'output_mtok',
  cacheRead: 'cache_read_mtok',
  cacheWrite: 'cache_write_mtok',
  cacheWrite1h: 'cache_write_1h_mtok',
} as const;

function listMatchLiterals(match: MatchLogic): string[] {
  if ('or' in match) return match.or.flatMap(listMatchLiterals);
  if ('equals' in match) return [match.equals];
  // A prefix that ends in a separator, such as `deepseek-chat-v3-`, is no model's id.
  return 'starts_with' in match && /[a-z\d]$/.test(match.starts_with) ? [match.starts_with] : [];
}

function toTokenPrices(modelPrice: ModelPrice, isLongContext: boolean): Partial<TokenPrices> {
  return Object.fromEntries(
    Object.entries(PRICE_KEYS).flatMap(([key, sourceKey]) => {
      const value = modelPrice[sourceKey];
      const amount = typeof value === 'object' ? (isLongContext && value.tiers[0]?.price) || value.base : value;
      return amount === undefined ? [] : [[key, amount]];
    }),
  );
}

function toPrice(modelPrice: ModelPrice): Price | undefined {
  const { input, output, ...cachePrices } = toTokenPrices(modelPrice, false);
  if (!input || !output) return undefined;
  const above = typeof modelPrice.input_mtok === 'object' ? modelPrice.input_mtok.tiers[0]?.start : undefined;
  const longContext = above && { longContext: { above, input, output, ...toTokenPrices(modelPrice, true) } };
  return { input, output, ...cachePrices, ...longContext };
}

/** The price of `id` on `date`. Where it varies by the hour, this is the peak price. */
function findPrice(providerId: string, id: string, date: string): Price | undefined {
  const prices = Array.from({ length: 24 }, (_, hour) => {
    const timestamp = new Date(Date.parse(date) + hour * 3_600_000);
    const result = calcPrice({}, id, { providerId, timestamp });
    // A prefix pattern also matches later versions, as `claude-opus-5` would match `claude-opus-5-6`.
    const isLaterVersion = result && id.startsWith(result.model.id) && /^[-.]\d/.test(id.slice(result.model.id.length));
    return (result && !isLaterVersion && toPrice(result.model_price)) || [];
  }).flat();
  return prices.toSorted((a, b) => b.output - a.output)[0];
}

/** Returns the list prices on `date` of the data set's coding models, and of those in `extraIds` that it knows. */
export function readDataSetPrices(extraIds: readonly string[], date: string): Record<string, Price> {
  return Object.fromEntries(
    Object.entries(MODEL_ID_PATTERNS).flatMap(([providerId, pattern]) => {
      const models = findProvider({ providerId })?.models ?? [];
      const ids = deduplicate([...models.flatMap(({ id, match }) => [id, ...listMatchLiterals(match)]), ...extraIds]);
      return ids.flatMap((id) => {
        const price = pattern.test(id) && !NON_CODING_MODEL.test(id) && findPrice(providerId, id, date);
        return price ? [[id, price] as const] : [];
      });
    }),
  );
}
