// What the harness and a seal's doorman say to each other, over Node's IPC channel, which can carry sockets.

/** The sockets that the doorman opens inside the seal, for the harness to serve. */
export interface Doors {
  /** The stub server's own address. */
  harness: Door;
  /** Open at every address. */
  ports: number[];
}

/** A port at one address. */
export interface Door {
  host: string;
  port: number;
}

/** A packet that shows where the agent tried to go. `host` and `port` are the far end's. */
export interface Packet {
  kind: "opening" | "accepted" | "refused" | "udp" | "icmp";
  host: string;
  port: number;
  body?: string;
}

export type Question = { type: "flush" } | ({ type: "connect" | "open" } & Door);
export type ToDoorman = { type: "start" } | (Question & { id: number });

/** A `learned` door is opened on request, at a port that the agent was refused at. */
export type DoorKind = "resolver" | "harness" | "web" | "learned";

/** Each of `door`'s kinds comes with a listening socket, and the answer to `connect` with a connected one, if any. */
export type FromDoorman =
  | { type: "door"; kind: DoorKind }
  | { type: "opened" }
  | { type: "packets"; packets: Packet[] }
  | { type: "answer"; id: number };

export const DNS_PORT = 53;
