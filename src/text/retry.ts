/** A time-out, a rate limit, a proxy that found nobody behind it, and an overload (529 is Anthropic's). */
const RETRYABLE = [408, 429, 502, 503, 504, 529];
/** OpenAI answers 429 for a spent quota too, which no wait mends. */
const SPENT = /insufficient_quota|exceeded your current quota|billing_hard_limit|credit balance|spend(ing)? limit/i;

/** Whether the same request may succeed later, given an HTTP error's status and text. */
export function isRetryable(status: number, text: string): boolean {
  return RETRYABLE.includes(status) && !SPENT.test(text);
}

/** The wait that a `Retry-After` header names, in seconds or as a date (RFC 9110, 10.2.3). 0 if it names none. */
export function retryAfterMs(header: string | undefined, now: number): number {
  if (!header) return 0;
  const seconds = Number(header);
  const wait = Number.isNaN(seconds) ? Date.parse(header) - now : seconds * 1000;
  return wait > 0 ? Math.ceil(wait) : 0;
}
