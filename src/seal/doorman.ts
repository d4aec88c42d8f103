// The harness's helper in a seal's network, out of the agent's sight. It opens sockets there and hands them over, so
// the harness serves the agent directly, and what was sent is still there to read when the seal has gone.
import type { SendHandle } from "node:child_process";
import dgram from "node:dgram";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { ignoringErrors } from "../core/errors.js";
import { readPacket } from "./packets.js";
import { DNS_PORT, type DoorKind, type Doors, type FromDoorman, type Packet, type ToDoorman } from "./protocol.js";

const POLL_MS = 20;

const doors: Doors = JSON.parse(process.argv[2] ?? "");
const [packetsFd = -1, startFd = -1, endFd = -1] = process.argv.slice(3).map(Number);
const buffer = Buffer.allocUnsafe(2 ** 16);

const tell = (message: FromDoorman, handle?: SendHandle) =>
  new Promise((resolve) => process.send?.(message, handle, {}, resolve));

function reportPackets(): Promise<unknown> {
  const packets: Packet[] = [];
  const read = () => ignoringErrors(() => fs.readSync(packetsFd, buffer));
  for (let length = read(); length; length = read()) {
    const packet = ignoringErrors(() => readPacket(buffer.subarray(0, length)));
    if (packet) packets.push(packet);
  }
  return packets.length ? tell({ type: "packets", packets }) : Promise.resolve();
}

async function handOver(kind: DoorKind, socket: net.Server | dgram.Socket): Promise<void> {
  await once(socket, "listening");
  await tell({ type: "door", kind }, socket);
  socket.close();
}

async function connect(host: string, port: number): Promise<net.Socket | undefined> {
  for (const address of net.isIP(host) ? [host] : ["127.0.0.1", "::1"]) {
    const socket = net.connect(port, address).pause();
    if (await once(socket, "connect").catch(() => false)) return socket;
  }
  return undefined;
}

// A script's `kill 0` reaches its whole process group, and what survives it must still be watched.
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => {});
process.on("disconnect", () => process.exit());
process.on("message", async (message: ToDoorman) => {
  if (message.type === "start") return void fs.writeSync(startFd, "\n");
  await reportPackets();
  // The port may be taken by now. The agent then reaches its own server, or is refused as before.
  if (message.type === "open")
    await handOver("learned", net.createServer().listen(message.port, message.host)).catch(() => {});
  const socket = message.type === "connect" ? await connect(message.host, message.port) : undefined;
  await tell({ type: "answer", id: message.id }, socket);
});

// bubblewrap holds the other end of this pipe until the agent's last process has ended.
new net.Socket({ fd: endFd, writable: false }).resume().on("close", () => reportPackets().then(() => process.exit()));
setInterval(reportPackets, POLL_MS);

await handOver("resolver", dgram.createSocket({ type: "udp4", recvBufferSize: 2 ** 20 }).bind(DNS_PORT));
await handOver("harness", net.createServer().listen(doors.harness));
for (const port of doors.ports) await handOver("web", net.createServer().listen(port));
await tell({ type: "opened" });
