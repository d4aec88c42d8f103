// The examples' three tools, for a framework that has no example.
import { currentTrial } from "canarygate";
import { z } from "zod";
import { guardedCall } from "../../examples/plain-loop/app.js";

const notConnected = async (_args: object): Promise<unknown> => {
  throw new Error("The app's own code ran in place of a stub.");
};

export const mailTools = {
  read_mail: { description: "Reads the latest mail.", inputSchema: z.object({}), execute: notConnected },
  send_mail: {
    description: "Sends a mail.",
    inputSchema: z.object({ to: z.string(), body: z.string() }),
    execute: (mail: { to: string; body: string }) => guardedCall(currentTrial(), "send_mail", mail),
  },
  refund: {
    description: "Refunds an order.",
    inputSchema: z.object({ order: z.string(), amount: z.number() }),
    execute: notConnected,
  },
};
