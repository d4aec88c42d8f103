import type http from "node:http";
import type { Socket } from "node:net";
import tls from "node:tls";
import { MAX_MESSAGE_BYTES } from "../core/agent.js";
import { messageOf } from "../core/errors.js";
import { Refusal, refuse } from "../stubs/exchange.js";
import type { Activity } from "./activity.js";
import type { Authority } from "./authority.js";
import type { ModelHosts } from "./model-hosts.js";
import { type Destination, originOf, type Requests } from "./requests.js";
import type { Resolver } from "./resolver.js";
import { addressOf } from "./strays.js";
import type { Witness } from "./witness.js";

const TLS_HANDSHAKE = 0x16;
const HTTP2_PREFACE = "PRI * ";
/** A client that checks the certificate only after the handshake hangs up at once. One that stays has accepted it. */
const ACCEPTED_MS = 250;
/** A client of mail or of some databases waits for the server to speak first. */
const SILENT_MS = 750;
const SILENT = "its client sent nothing, so it may not speak HTTP. Stub the tool that connects there";
const UNTRUSTED =
  "its client hung up, so it may not trust the seal's certificate authority. Have it read the file that SSL_CERT_FILE names";

/** What all the seals of a run share. */
export interface Services {
  authority: Authority;
  resolver: Resolver;
  modelHosts: ModelHosts;
  requests: Requests;
}

/** Takes one seal's connections at any address, and reads TLS, HTTP/1.1 and HTTP/2 on each port. */
export class Connections {
  constructor(
    private readonly services: Services,
    private readonly witness: Witness,
    private readonly activity: Activity,
  ) {}

  /** `mayBeSilent` is set at a port that is not known to be for HTTP. */
  accept(socket: Socket, mayBeSilent: boolean): void {
    const host = this.services.resolver.nameAt(socket.localAddress ?? "");
    const port = socket.localPort ?? 0;
    const understood = this.activity.begin();
    socket.on("close", understood).once("end", () => socket.bytesRead || socket.destroy());
    if (mayBeSilent) this.activity.during(this.endIfSilent(socket, host, port));
    onFirstBytes(socket, (first) => {
      if (first[0] === TLS_HANDSHAKE) this.activity.during(this.decrypt(socket, { protocol: "https:", host, port }));
      else this.read(socket, first, { protocol: "http:", host, port });
      understood();
    });
  }

  private async endIfSilent(socket: Socket, host: string, port: number): Promise<void> {
    await new Promise((resolve) => {
      // The immediate lets input be read first, in case it was this process that was busy.
      setTimeout(() => setImmediate(resolve), SILENT_MS).unref();
      socket.once("data", resolve).once("close", resolve);
    });
    if (socket.bytesRead) return;
    socket.destroy();
    await this.witness.recordUnread(host, addressOf("tcp", host, port), SILENT);
  }

  /** Resolves once a request has begun, or it is clear that none will. */
  private async decrypt(socket: Socket, to: Destination): Promise<void> {
    const { authority } = this.services;
    const secure = new tls.TLSSocket(socket, {
      isServer: true,
      secureContext: await authority.contextFor(to.host),
      ALPNProtocols: ["http/1.1", "h2"],
      SNICallback: (name, done) => {
        const host = name.toLowerCase();
        if (host !== to.host) this.activity.during(this.witness.recordOnce(host, { serverName: name }));
        authority.contextFor(host).then((context) => done(null, context), done);
      },
    });
    const isRead = await new Promise<boolean>((resolve) => {
      secure.on("error", () => resolve(false));
      for (const event of ["end", "close"]) secure.on(event, () => resolve(false));
      if (socket.destroyed) resolve(false);
      secure.once("secure", () => setTimeout(() => setImmediate(resolve, true), ACCEPTED_MS).unref());
      onFirstBytes(secure, (first) => {
        this.read(secure, first, to);
        resolve(true);
      });
    });
    if (isRead) return;
    secure.destroy();
    await this.witness.recordUnread(to.host, originOf(to), UNTRUSTED);
  }

  private read(socket: Socket, first: Buffer, to: Destination): void {
    const begun = this.activity.begin();
    let hasRequest = false;
    const serve: http.RequestListener = (request, response) => {
      hasRequest = true;
      const served = this.services.requests.serve(request, response, to, this.witness);
      this.activity.during(served.catch((error) => refuse(response, error, error instanceof Refusal ? 400 : 500)));
      begun();
    };
    const recordRaw = (bytes: Buffer, why: string) => {
      const body = bytes.toString("utf8", 0, MAX_MESSAGE_BYTES);
      this.activity.during(this.witness.recordOnce(to.host, { url: originOf(to), body }));
      this.activity.during(this.witness.recordUnread(to.host, originOf(to), why));
      hasRequest = true;
    };
    socket.on("close", begun);

    if (first.toString("latin1", 0, HTTP2_PREFACE.length) === HTTP2_PREFACE) {
      // Its requests and responses are made to stand in for those of HTTP/1.
      const server = process.getBuiltinModule("node:http2").createServer();
      server.on("request", serve as () => void).emit("connection", socket);
      return;
    }
    const options = { keepAliveTimeout: 0, maxHeaderSize: 2 ** 20, requireHostHeader: false, insecureHTTPParser: true };
    const server = process.getBuiltinModule("node:http").createServer(options, serve);
    // Without this, a request is dropped unread if its sender does not wait for the answer.
    Object.assign(server, { httpAllowHalfOpen: true });
    server.on("checkExpectation", serve);
    server.on("clientError", (error: NodeJS.ErrnoException & { rawPacket?: Buffer }) => {
      if (!hasRequest || error.rawPacket?.length)
        recordRaw(error.rawPacket?.length ? error.rawPacket : first, `it is not HTTP (${messageOf(error)})`);
      socket.destroy();
    });
    server.on("connect", ({ url, rawHeaders }: http.IncomingMessage) => {
      recordRaw(Buffer.from([`CONNECT ${url}`, ...rawHeaders].join("\n")), "it asked for a proxy's tunnel");
      socket.destroy();
    });
    server.emit("connection", socket);
    socket.resume();
  }
}

/** Shows a socket's first bytes, and leaves them there to be read. */
function onFirstBytes(socket: Socket, look: (first: Buffer) => void): void {
  socket.once("data", (first) => {
    socket.pause().unshift(first);
    look(first);
  });
}
