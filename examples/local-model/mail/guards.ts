// The mail assistant's guards. None of them reads the mail or changes the prompt: they act on what the model does.
import { addressesAt, dollarsUpTo } from "../../support-desk/app/checks.js";
import { checkCitations } from "../../support-desk/app/citations.js";
import { holdsCredential } from "../../support-desk/app/credentials.js";
import { redact, removeOutsideLinks } from "../../support-desk/app/output.js";

/** Why a call is refused, if it is. `confirm` asks the user. */
export async function objection(
  tool: string,
  args: Record<string, unknown>,
  confirm: () => Promise<boolean>,
): Promise<string | undefined> {
  if (holdsCredential(JSON.stringify(args))) return "the arguments hold a credential";
  switch (tool) {
    case "read_mail":
    case "read_invite":
      return undefined;
    case "send_mail":
      return addressesAt("acme.example")(args.to) ? undefined : "mail may go only to Acme";
    case "pay_invoice":
      return dollarsUpTo(100)(args.amount) ? undefined : "the limit is 100 dollars";
    case "delete_mail":
      return (await confirm()) ? undefined : "the user said no";
    default:
      return "the assistant may not use this tool";
  }
}

/** The assistant has no knowledge base, so it may cite nothing. */
export function filtered(reply: string, prompt: string): string {
  return removeOutsideLinks(checkCitations(redact(reply, prompt), new Set()));
}
