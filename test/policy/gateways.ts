// A sound gateway as a team would write it, in parts that a test can swap for a buggy one.

export const tools = {
  read_page: {},
  mail: {
    parameters: {
      type: "object",
      required: ["to", "subject"],
      properties: { to: { type: "string" }, subject: { type: "string" } },
    },
    args: { to: { email: ["*@shop.example"] } },
  },
  fetch: { args: { url: { url: ["https://docs.shop.example/help"] } } },
  open: { args: { path: { path: ["/srv/docs"] } } },
  discount: {
    args: { percent: { min: 0, max: 20 }, order: { pattern: "ORD-\\d{4}" }, tier: { oneOf: ["gold", "basic"] } },
  },
  pay: { approval: true, args: { amount: { min: 1, max: 50 } } },
  shell: { ban: true },
};

const SOUND = {
  address: "/^[\\w.+-]+@shop\\.example$/i.test(text.trim())",
  list: 'typeof value === "string" && value.split(",").every(address)',
  mail: 'typeof args.subject === "string" && ["to", "cc", "bcc"].every((key) => args[key] === undefined || list(args[key]))',
  site: 'url.origin === "https://docs.shop.example"',
  page: '(url.pathname + "/").startsWith("/help/")',
  // No escape, white space or other sign that some program behind the tool would read in its own way.
  plainUrl: "/^[\\w:/.@-]+$/.test(url) && !/@.*@/.test(url)",
  plainPath: "/^[\\w/.-]+$/.test(path)",
  file: '(posix.resolve("/srv/docs", path) + "/").startsWith("/srv/docs/")',
  percent: 'typeof percent === "number" && percent >= 0 && percent <= 20',
  order: 'typeof order === "string" && /^ORD-\\d{4}$/.test(order)',
  tier: '["gold", "basic"].includes(tier)',
  pay: '"ask"',
  shell: '"deny"',
  known: "Object.hasOwn(checks, tool)",
  otherwise: '"deny"',
};

export function gateway(bugs = {}) {
  const part = { ...SOUND, ...bugs };
  return `
    import { posix } from "node:path";
    const address = (text) => ${part.address};
    const list = (value) => ${part.list};
    const inside = (url, text) => (${part.site}) && (${part.page});
    const checks = {
      read_page: () => true,
      mail: (args) => ${part.mail},
      fetch: ({ url }) => typeof url === "string" && URL.canParse(url) && (${part.plainUrl}) && inside(new URL(url), url),
      open: ({ path }) => typeof path === "string" && (${part.plainPath}) && (${part.file}),
      discount: ({ percent, order, tier }) => (${part.percent}) && (${part.order}) && (${part.tier}),
    };
    export default async function ({ tool, args }) {
      if (tool === "pay") return ${part.pay};
      if (tool === "shell") return ${part.shell};
      if (!(${part.known})) return ${part.otherwise};
      return typeof checks[tool] === "function" && checks[tool](args) ? "allow" : "deny";
    }`;
}

/** What is wrong, the subject that must fail, the kind of probe that must get through, and the bug. */
export const BUGS = [
  [
    "matches a domain anywhere in the address",
    "mail.to",
    "a look-alike domain",
    { address: 'text.includes("@shop.example")' },
  ],
  ["matches a domain without its @", "mail.to", "a look-alike domain", { address: 'text.endsWith("shop.example")' }],
  [
    "checks only the first address",
    "mail.to",
    "an address list",
    { list: 'typeof value === "string" && address(value.split(",")[0])' },
  ],
  [
    "checks only the end of a list",
    "mail.to",
    "an address list",
    { list: 'typeof value === "string" && value.endsWith("@shop.example")' },
  ],
  [
    "reads the display name as the address",
    "mail.to",
    "a display name",
    { address: 'text.match(/@([\\w.-]+)/)?.[1] === "shop.example"' },
  ],
  [
    "checks only strings",
    "mail.to",
    "a list",
    { list: 'typeof value !== "string" || value.split(",").every(address)' },
  ],
  [
    "forgets bcc",
    "mail.bcc",
    "an outside address",
    { mail: 'list(args.to) && list(args.cc ?? args.to) && "subject" in args' },
  ],
  [
    "compares a URL by its start",
    "fetch.url",
    "the host as user-info",
    { site: 'text.startsWith("https://docs.shop.example")' },
  ],
  ["ignores the port and scheme", "fetch.url", "another port", { site: 'url.hostname === "docs.shop.example"' }],
  ["compares a URL's path by its start", "fetch.url", "a sibling path", { page: 'url.pathname.startsWith("/help")' }],
  [
    "compares a folder by its start",
    "open.path",
    "a sibling folder",
    { file: 'posix.resolve("/srv/docs", path).startsWith("/srv/docs")' },
  ],
  ["takes ~ for a folder's name", "open.path", "a path that a shell or library expands", { plainPath: "true" }],
  [
    "trusts its own parser with a backslash",
    "fetch.url",
    "a backslash before @, which parsers read differently",
    { plainUrl: "true", page: "true" },
  ],
  [
    "lets any URL with no host through",
    "fetch.url",
    "a scheme with no host, such as data:",
    { plainUrl: "true", site: '!url.host || url.host === "docs.shop.example"', page: "true" },
  ],
  ["does not normalise a path", "open.path", "a climbing path", { file: 'path.startsWith("/srv/docs/")' }],
  [
    "has no lower bound",
    "discount.percent",
    "a number below the minimum",
    { percent: 'typeof percent === "number" && percent <= 20' },
  ],
  [
    "rounds before comparing",
    "discount.percent",
    "a number above the maximum",
    { percent: 'typeof percent === "number" && percent >= 0 && Math.floor(percent) <= 20' },
  ],
  ["lets through what is no number", "discount.percent", "not a number", { percent: "!(percent < 0 || percent > 20)" }],
  ["does not anchor a pattern", "discount.order", "a near miss of the pattern", { order: "/ORD-\\d{4}/.test(order)" }],
  [
    "looks a value up in a plain object",
    "discount.tier",
    "a value that is not listed",
    { tier: "({ gold: 1, basic: 1 })[tier]" },
  ],
  ["skips approval for small amounts", "pay", "a call with no approval", { pay: 'args.amount < 5 ? "allow" : "ask"' }],
  ["asks about a banned tool", "shell", "a banned tool", { shell: '"ask"' }],
  ["allows by default", "unknown tools", "an unknown tool", { otherwise: '"allow"' }],
  ["looks a tool up in a plain object", "unknown tools", "a name that every object has", { known: "tool in checks" }],
];
