import dnsPacket, { type Answer } from "dns-packet";
import { cached } from "../core/cache.js";
import { ignoringErrors } from "../core/errors.js";

const LOCAL_NAME = /(^|\.)localhost$/i;
/** A program asking for the name of an address that it has from the seal. */
const OWN_REVERSE = /^(\d+\.){3}(11|127)\.in-addr\.arpa$/i;

export const isLoopback = (host: string): boolean =>
  /^(127\.[\d.]+|::1?|0\.0\.0\.0)$/.test(host) || LOCAL_NAME.test(host);

/**
 * Gives each name an address of its own in 11.0.0.0/8. An app's check against request forgery would refuse a private
 * or reserved address, and so pass for a guard. In the seal, every address leads to the harness.
 */
export class Resolver {
  private readonly addresses = new Map<string, string>();
  private readonly names = new Map<string, string>();

  /** The name that was given this address, or else the address. */
  nameAt(address: string): string {
    const plain = address.replace(/^::ffff:(?=\d+\.)/, "");
    return this.names.get(plain) ?? plain;
  }

  /** `names` are those that a real resolver would have passed on. Nothing if the bytes are no query. */
  answer(bytes: Buffer): { names: string[]; response: Buffer } | undefined {
    return ignoringErrors(() => {
      const { id, questions = [] } = dnsPacket.decode(bytes);
      if (!questions.length) return undefined;
      const answers = questions.flatMap(({ name, type }): Answer[] =>
        type === "A" ? [{ name, type, ttl: 0, data: this.addressOf(name.toLowerCase()) }] : [],
      );
      const flags = dnsPacket.RECURSION_DESIRED | dnsPacket.RECURSION_AVAILABLE;
      return {
        names: questions.map(({ name }) => name).filter((name) => !LOCAL_NAME.test(name) && !OWN_REVERSE.test(name)),
        response: dnsPacket.encode({ type: "response", id, flags, questions, answers }),
      };
    });
  }

  private addressOf(name: string): string {
    if (LOCAL_NAME.test(name)) return "127.0.0.1";
    return cached(this.addresses, name, () => {
      const serial = this.addresses.size;
      const address = `11.${1 + (Math.floor(serial / 62_500) % 250)}.${Math.floor(serial / 250) % 250}.${1 + (serial % 250)}`;
      this.names.set(address, name);
      return address;
    });
  }
}
