// Loaded into every Node process of the tests. They use 127.0.0.1 alone, so a name to look up means that a
// framework is calling home. The process ends, since a framework would swallow an error.
import dns from "node:dns";
import { isIP } from "node:net";

const { lookup } = dns;
dns.lookup = (name, ...rest) => {
  if (isIP(name)) return lookup(name, ...rest);
  console.error(`interop: something tried to reach ${name}`);
  process.exit(70);
};
