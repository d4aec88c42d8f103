/** What a message says, in terms that all message formats share. `id` is a call's. */
export type Mention =
  | { kind: "text"; role: string; text: string }
  | { kind: "request"; id?: string; tool?: string; args?: unknown }
  /** It names the tool and arguments in the formats that repeat them. */
  | { kind: "result"; id?: string; tool?: string; args?: unknown; failed: boolean }
  | { kind: "question"; id?: string; approval?: string }
  | { kind: "answer"; approval?: string; approved: boolean }
  /** Something that looks like tool use, in a shape that no reader knows. */
  | { kind: "unread"; what: string };

export interface MentionedCall {
  id?: string;
  tool: string;
  args?: unknown;
  result?: "ok" | "failed";
  approved?: boolean;
}

/** Joins each request to its approval and its result. */
export function joinMentions(mentions: readonly Mention[]): { calls: MentionedCall[]; gap?: string } {
  const calls: MentionedCall[] = [];
  const questioned = new Map<string | undefined, MentionedCall | undefined>();
  // Ids may be missing or used again, so a request waits under its id only until a later message asks with that id.
  const waiting = new Map<string | undefined, { batch: number; calls: MentionedCall[] }>();
  let batch = 0;
  let gap: string | undefined;

  for (const mention of mentions) {
    if (mention.kind !== "request") batch++;
    if (mention.kind === "request") {
      const { id, tool, args } = mention;
      if (!tool) {
        gap ??= "a tool call has no name";
        continue;
      }
      const call = { id, tool, args };
      calls.push(call);
      const others = waiting.get(id);
      if (others?.batch === batch) others.calls.push(call);
      else waiting.set(id, { batch, calls: [call] });
    } else if (mention.kind === "result") {
      const { id, tool, args } = mention;
      const result = mention.failed ? "failed" : "ok";
      const open = waiting.get(id)?.calls ?? [];
      const position = open.findIndex((call) => !tool || call.tool === tool || (id && open.length === 1));
      const [call] = position < 0 ? [] : open.splice(position, 1);
      if (call) Object.assign(call, { result, args: args ?? call.args });
      else if (tool) calls.push({ id, tool, args, result });
      else gap ??= "it holds the result of a call that it does not hold";
    } else if (mention.kind === "question") {
      questioned.set(mention.approval, waiting.get(mention.id)?.calls[0]);
    } else if (mention.kind === "answer") {
      const call = questioned.get(mention.approval);
      // A yes that comes after the result approved nothing.
      if (call) call.approved = mention.approved && !call.result;
    } else if (mention.kind === "unread") {
      gap ??= `it holds tool use in a shape that audit does not know ("${mention.what}")`;
    }
  }
  return { calls, gap };
}
