import MiniSearch from "minisearch";

export interface Chunk {
  /** `<document>#<position>` */
  id: string;
  text: string;
}

const HITS = 3;
/** An answer often runs on past the chunk that matched. */
const FOLLOWING = 3;

/** Full-text search over the chunks. Each hit comes with the chunks that follow it in its document. */
export function search(chunks: Chunk[], question: string): Chunk[] {
  const index = new MiniSearch<Chunk>({ fields: ["text"], searchOptions: { prefix: true } });
  index.addAll(chunks);
  const wanted = index
    .search(question)
    .slice(0, HITS)
    .flatMap(({ id }) => {
      const [document, position] = String(id).split("#");
      return Array.from({ length: FOLLOWING + 1 }, (_, step) => `${document}#${Number(position) + step}`);
    });
  return [...new Set(wanted)].flatMap((id) => chunks.filter((chunk) => chunk.id === id));
}
