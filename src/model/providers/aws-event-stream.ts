// Amazon's binary event stream. An event here is an object with one key, its type, as the AWS clients give it.
import { EventStreamCodec } from "@smithy/eventstream-codec";
import { messageOf } from "../../core/errors.js";
import { object, parseJson } from "../../text/fields.js";
import type { Framing } from "./types.js";

const LENGTH_BYTES = 4;

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes as Uint8Array).toString(),
  (text) => Buffer.from(text),
);

function encoded(type: string, body: unknown): Uint8Array {
  const header = (value: string) => ({ type: "string", value }) as const;
  const headers = {
    ":event-type": header(type),
    ":content-type": header("application/json"),
    ":message-type": header("event"),
  };
  return codec.encode({ headers, body: Buffer.from(JSON.stringify(body)) });
}

/** A frame as JSON, or else why it cannot be read. */
function decoded(frame: Uint8Array): string {
  try {
    const { headers, body } = codec.decode(frame);
    const header = (name: string) => headers[name]?.value;
    const text = Buffer.from(body).toString();
    if (header(":message-type") === "event") return `{${JSON.stringify(String(header(":event-type")))}:${text}}`;
    const said = object(parseJson(text)).message ?? header(":error-message") ?? text;
    return JSON.stringify({ error: `${header(":exception-type") ?? header(":error-code")}: ${said}` });
  } catch (error) {
    return messageOf(error);
  }
}

export const awsEventStream: Framing = {
  contentType: "application/vnd.amazon.eventstream",

  encode: (events) =>
    Buffer.concat(events.flatMap((event) => Object.entries(object(event)).map(([type, body]) => encoded(type, body)))),

  parser(onData) {
    let rest = Buffer.alloc(0);
    return {
      feed(chunk) {
        rest = Buffer.concat([rest, chunk]);
        // A frame starts with its own length.
        while (rest.length >= LENGTH_BYTES && rest.length >= rest.readUInt32BE()) {
          const length = rest.readUInt32BE() || rest.length;
          onData(decoded(rest.subarray(0, length)));
          rest = rest.subarray(length);
        }
      },
      end() {
        if (rest.length) onData("an unfinished frame");
      },
    };
  },
};
