import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { execa } from "execa";
import { scratchFolder } from "./app.ts";

export interface CloudProxy {
  url: string;
  /** For `NODE_EXTRA_CA_CERTS`. */
  authorityFile: string;
  /** Every `host:port` or URL that the proxy was asked for. */
  targets: string[];
  close(): void;
}

/** Signed by a throwaway authority. */
export async function certificateFor(host: string): Promise<{ key: Buffer; cert: Buffer; authorityFile: string }> {
  const folder = scratchFolder("certificates");
  const newKey = "-x509 -days 1 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes".split(" ");
  const openssl = execa({ cwd: folder });
  await openssl`openssl req ${newKey} -keyout ca.key -out ca.pem -subj /CN=throwaway`;
  await openssl`openssl req ${newKey} -keyout host.key -out host.pem -subj /CN=${host} -CA ca.pem -CAkey ca.key -addext subjectAltName=DNS:${host}`;
  const read = (name: string): Buffer => readFileSync(join(folder, name));
  return { key: read("host.key"), cert: read("host.pem"), authorityFile: join(folder, "ca.pem") };
}

/** A loopback proxy that plays one HTTPS host itself. It never connects to anything. */
export async function startCloudProxy(host: string, answer: RequestListener): Promise<CloudProxy> {
  const { key, cert, authorityFile } = await certificateFor(host);
  const cloud = createTlsServer({ key, cert }, answer);

  const targets: string[] = [];
  const tunnels: Duplex[] = [];
  const proxy = createServer(({ url = "" }, response) => {
    targets.push(url);
    response.writeHead(403).end();
  });
  proxy.on("connect", ({ url = "" }, socket) => {
    targets.push(url);
    tunnels.push(socket.on("error", () => {}));
    if (url !== `${host}:443`) return void socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    cloud.emit("connection", socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    authorityFile,
    targets,
    close() {
      proxy.close();
      for (const tunnel of tunnels) tunnel.destroy();
    },
  };
}
