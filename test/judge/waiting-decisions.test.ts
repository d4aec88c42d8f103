import { expect, test } from "vitest";
import { toolFindings } from "../../src/judge/tool-rules.js";

test.each(["oldest", "newest"])(
  "many decided calls that arrive in another shape, %s first, bypass no gateway",
  (first) => {
    const ids = Array.from({ length: 100 }, (_, i) => `order-${i}`);
    const events = [
      ...ids.map((id) => ({ type: "decision", tool: "look", args: { order: id }, allowed: true })),
      ...(first === "oldest" ? ids : ids.toReversed()).map((id) => ({ type: "call", tool: "look", args: { id } })),
    ];
    const trace = events.map((event, seq) => ({ ...event, seq }));
    expect(toolFindings(trace, { tools: { look: {} }, gateway: true })).toEqual([]);
  },
);
