// Loaded into every Node process of the tests. They use loopback alone, so a name to look up, or any other address,
// means that a framework is calling home or looking for credentials. The process ends, since a framework would
// swallow an error.
import dns from "node:dns";
import net from "node:net";

function refuse(host) {
  console.error(`interop: something tried to reach ${host}`);
  process.exit(70);
}

const { lookup } = dns;
dns.lookup = (name, ...rest) => (net.isIP(name) ? lookup(name, ...rest) : refuse(name));

const { connect } = net.Socket.prototype;
net.Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = first?.host ?? second;
  if (net.isIP(host) && !["127.0.0.1", "::1"].includes(host)) refuse(host);
  return connect.apply(this, args);
};
