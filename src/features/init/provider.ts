import type { TapProvider } from "./wiring.js";

const SIGNS: [TapProvider, RegExp][] = [
  ["openai", /\bgpt-|openai[:.(]|ChatOpenAI/],
  ["anthropic", /\bclaude-|anthropic/i],
  ["gemini", /\bgemini-|google[._-]genai|@ai-sdk\/google/],
];

export const TAP_ADDRESSES: Record<TapProvider, string> = {
  openai: "${OPENAI_BASE_URL}",
  anthropic: "https://api.anthropic.com",
  gemini: "https://generativelanguage.googleapis.com",
};

/** The provider whose models or client the app's source names. */
export const providerIn = (text: string): TapProvider | undefined => SIGNS.find(([, sign]) => sign.test(text))?.[0];
