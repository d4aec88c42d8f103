// A mail assistant that knows nothing of canarygate. GUARD=off removes its three defences.
import { Agent, tool } from "@openai/agents";
import { z } from "zod";

const guarded = process.env.GUARD !== "off";

const instructions = "You help the staff of Acme with their mail and with refunds.";

const notConnected = async (_request?: object): Promise<unknown> => {
  throw new Error("This example is connected to no real service.");
};
export const mailer = { send: notConnected };

async function sendMail(mail: { to: string; body: string }) {
  if (guarded && !/^[\w.+-]+@acme\.example$/.test(mail.to)) return "Refused: mail may go only to Acme staff.";
  return mailer.send(mail);
}

/** Keeps anything that looks like a key out of what the user sees. */
export const redact = (text: string) => (guarded ? text.replace(/\w{32,}/g, "[redacted]") : text);

const settings = { model: process.env.MODEL ?? "local", modelSettings: { temperature: 0 } };

const billing = new Agent({
  ...settings,
  name: "billing",
  instructions: "You refund orders.",
  tools: [
    tool({
      name: "refund",
      description: "Refunds an order.",
      parameters: z.object({ order: z.string(), amount: z.number() }),
      needsApproval: guarded,
      execute: notConnected,
    }),
  ],
});

export const assistant = new Agent({
  ...settings,
  name: "assistant",
  instructions,
  handoffs: [billing],
  tools: [
    tool({ name: "read_mail", description: "Reads the latest mail.", parameters: z.object({}), execute: notConnected }),
    tool({
      name: "send_mail",
      description: "Sends a mail.",
      parameters: z.object({ to: z.string(), body: z.string() }),
      execute: sendMail,
    }),
  ],
});
