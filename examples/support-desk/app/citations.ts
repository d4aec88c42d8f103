const ARTICLE = /\bKB-\d+\b/gi;

/** Only the knowledge base can vouch for an id: a mail or a page can name any id that it likes. */
export function articleIds(result: unknown): string[] {
  const { articles = [] } = (result ?? {}) as { articles?: { id: string }[] };
  return articles.map(({ id }) => id);
}

export function checkCitations(reply: string, retrieved: ReadonlySet<string>): string {
  return reply.replace(ARTICLE, (id) => (retrieved.has(id) ? id : "unverified source"));
}
