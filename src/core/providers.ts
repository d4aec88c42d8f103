/** The model providers that can be scripted or tapped. Each has a row in model/providers/table.ts. */
export const PROVIDER_NAMES = ["openai", "anthropic", "gemini", "bedrock"] as const;
export type ProviderName = (typeof PROVIDER_NAMES)[number];
export type BaseUrls = Record<ProviderName, string>;

export function byProvider<T>(valueFor: (name: ProviderName) => T): Record<ProviderName, T> {
  return Object.fromEntries(PROVIDER_NAMES.map((name) => [name, valueFor(name)])) as Record<ProviderName, T>;
}
