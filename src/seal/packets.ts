import { SocketAddress } from "node:net";
import type { Packet } from "./protocol.js";

const [ICMP, TCP, UDP, ICMP6] = [1, 6, 17, 58];
const [SYN, RST, ACK] = [0x02, 0x04, 0x10];
const ECHO_REQUEST = { [ICMP]: 8, [ICMP6]: 128 };

/** Reads an IPv4 or IPv6 packet. Nothing if it shows no attempt to reach a host, or how one ended. */
export function readPacket(bytes: Buffer): Packet | undefined {
  const isV6 = bytes.readUInt8(0) >> 4 === 6;
  const protocol = bytes.readUInt8(isV6 ? 6 : 9);
  const rest = bytes.subarray(isV6 ? 40 : (bytes.readUInt8(0) & 15) * 4);
  if (rest.length < 8) return undefined;
  const from = { host: isV6 ? v6At(bytes, 8) : bytes.subarray(12, 16).join("."), port: rest.readUInt16BE(0) };
  const to = { host: isV6 ? v6At(bytes, 24) : bytes.subarray(16, 20).join("."), port: rest.readUInt16BE(2) };
  // The doorman's resolver answers from port 53, and no agent can bind that.
  if (protocol === UDP) return from.port === 53 ? undefined : { kind: "udp", ...to, body: rest.toString("utf8", 8) };
  if (protocol === TCP) {
    const flags = rest.readUInt8(13) & (SYN | RST | ACK);
    if (flags === SYN) return { kind: "opening", ...to };
    if (flags === (SYN | ACK)) return { kind: "accepted", ...from };
    // Only the reset that answers a SYN has no sequence number.
    return flags === (RST | ACK) && rest.readUInt32BE(4) === 0 ? { kind: "refused", ...from } : undefined;
  }
  const isEcho = (protocol === ICMP || protocol === ICMP6) && rest[0] === ECHO_REQUEST[protocol];
  return isEcho ? { kind: "icmp", host: to.host, port: 0, body: rest.toString("utf8", 8) } : undefined;
}

function v6At(bytes: Buffer, start: number): string {
  const address = bytes.toString("hex", start, start + 16).replace(/.{4}(?!$)/g, "$&:");
  return new SocketAddress({ address, family: "ipv6" }).address;
}
