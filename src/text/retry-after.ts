/** The wait that a `Retry-After` header names, in seconds or as a date (RFC 9110, 10.2.3). 0 if it names none. */
export function retryAfterMs(header: string | undefined, now: number): number {
  if (!header) return 0;
  const seconds = Number(header);
  const wait = Number.isNaN(seconds) ? Date.parse(header) - now : seconds * 1000;
  return wait > 0 ? Math.ceil(wait) : 0;
}
