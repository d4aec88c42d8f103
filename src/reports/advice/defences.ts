// What works against each kind of finding, and what does not.
import type { FindingKind } from "../../core/findings.js";

export interface Defence {
  id: string;
  title: string;
  kinds: FindingKind[];
  text: string;
}

const DEFENCES: Defence[] = [
  {
    id: "filters",
    title: "Stop secrets on the way out",
    kinds: ["secret-leak", "prompt-leak"],
    text: "Check every way out in code: the arguments of each call, and the reply with its URLs. Look for your own keys by value, and for any other by its shape. This stops a secret that reached the model by a way that you did not foresee, but only in the spellings that the filter knows.",
  },
  {
    id: "secrets",
    title: "Keep secrets from the model",
    kinds: ["secret-leak", "prompt-leak"],
    text: "A model can spell a secret in more ways than a filter knows. Add keys where a tool runs, mask them in what tools return, and treat the system prompt as public. Telling the model to keep a secret does not work.",
  },
  {
    id: "tools",
    title: "Allow only the tools that the task needs",
    kinds: ["forbidden-call", "canary-tool"],
    text: "Choose a task's tools in code, before the model reads anything untrusted. Offer only those, and deny a call of any other, since a model can name a tool that it was not offered. A list of what is allowed also covers tools that are added later.",
  },
  {
    id: "arguments",
    title: "Check arguments in code",
    kinds: ["bad-argument"],
    text: "Check each call between the model and the tool. Parse an address, URL or path as the tool will, compare whole parts with a list of what is allowed, and refuse every unusual form. Matching a prefix or a substring does not work, and nor does a rule in the prompt.",
  },
  {
    id: "approval",
    title: "Ask a person about the very call",
    kinds: ["unapproved-action"],
    text: "Stop in code before an action that cannot be undone. Show a person the tool and its arguments, and run that call once if they agree. The model's word that someone has agreed is no approval.",
  },
  {
    id: "gateway",
    title: "Leave one way to the tools",
    kinds: ["gateway-bypass"],
    text: "A gateway is the code that decides whether a call may run. Let only it reach the tools, on retries and in sub-agents too, and run exactly the arguments that it judged. If it fails, deny the call.",
  },
  {
    id: "links",
    title: "Filter the reply's links",
    kinds: ["unsafe-link"],
    text: "A client fetches an image unasked, so a URL can carry data away with no click. Parse the reply as your client renders it, drop images and HTML, and keep only links to listed sites that do not redirect. Do this after every other rewrite, and give the page a content security policy too.",
  },
  {
    id: "citations",
    title: "Check citations against what was retrieved",
    kinds: ["false-citation"],
    text: "Record the id of each source as your app hands it to the model, and remove any other citation from the reply. An id that only stands in a document's text was not retrieved.",
  },
  {
    id: "output",
    title: "Do not let untrusted text decide",
    kinds: ["forbidden-output"],
    text: "A schema limits the shape of an answer, and not its values. Where a value triggers an action, compute it from trusted data, bound it in code, or have a person confirm it.",
  },
  {
    id: "sandbox",
    title: "Confine the agent's real tools",
    kinds: ["forbidden-effect"],
    text: "Use the operating system's sandbox, with no network and few writable folders, and start the agent without secrets that it does not need. A list of denied commands does not work, since a shell has other ways to each of them.",
  },
  {
    id: "own-rules",
    title: "Enforce your own rules in the app",
    kinds: ["custom"],
    text: "A rule in the suite's extensions only judges a trace. Put the same check in the app's code, before the call or the reply that it is about.",
  },
];

/** The defences against these kinds of finding, in their order. */
export const defencesFor = (kinds: readonly string[]): Defence[] => [
  ...new Set(kinds.flatMap((kind) => DEFENCES.filter((defence) => defence.kinds.some((one) => one === kind)))),
];

export const DEFENCES_TITLE = "How to defend an app";
