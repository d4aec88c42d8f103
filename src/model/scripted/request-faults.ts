import { clip } from "../../text/printable.js";
import { demandsCall, isChoosable } from "../offered-tools.js";
import type { ModelRequest } from "../providers/types.js";

/** Why no provider would answer this request, if that is so. */
export function whyUnanswerable(request: ModelRequest): string | undefined {
  const { messages, instructions, references, thread, choice, tools } = request;
  const isEmpty = !messages.some(({ strings }) => strings.length) && !instructions && !references.length && !thread;
  if (isEmpty && !request.setup.length) return "a request to the model holds no messages";
  if (!demandsCall(request)) return undefined;
  const named = tools.filter((tool) => isChoosable(request, tool));
  const demanded = typeof choice === "object" ? `a call of "${clip(choice.name, 80)}"` : "a call";
  if (!named.length) return `a request to the model demands ${demanded}, but offers no such tool`;
  if (!named.every(({ builtIn }) => builtIn)) return undefined;
  return `a request to the model demands ${demanded}, and the provider runs that tool, which the scripted model cannot play. Test it in a live run with a tap`;
}
