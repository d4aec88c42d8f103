// What the harness and a seal's doorman say to each other, over Node's IPC channel, which can carry sockets.

/** The sockets that the doorman opens inside the seal, for the harness to serve. */
export interface Doors {
  /** The stub server's own address. */
  harness: { host: string; port: number };
  /** Open at every address. */
  ports: number[];
}

/** A packet that shows where the agent tried to go. `host` and `port` are the far end's. */
export interface Packet {
  kind: "opening" | "accepted" | "refused" | "udp" | "icmp";
  host: string;
  port: number;
  body?: string;
}

export type Question = { type: "flush" } | { type: "connect"; host: string; port: number };
export type ToDoorman = { type: "start" } | (Question & { id: number });

/** Each of `door`'s kinds comes with a listening socket, and the answer to `connect` with a connected one, if any. */
export type FromDoorman =
  | { type: "door"; kind: "resolver" | "harness" | "web" }
  | { type: "opened" }
  | { type: "packets"; packets: Packet[] }
  | { type: "answer"; id: number };

export const DNS_PORT = 53;
