import { Connection, type ConnectionOptions } from "./connection.ts";

/** This process's connections, at most one to each server. */
export class Connections {
  readonly #byId = new Map<string, Connection>();
  readonly #closing = new Set<Promise<void>>();

  get(id: string): Connection | undefined {
    return this.#byId.get(id);
  }

  /** A server that has failed, or that runs for another place, is started again. */
  connect(id: string, options: ConnectionOptions): Connection {
    const running = this.#byId.get(id);
    const isThere = running?.workspace === options.workspace && running.sandbox === options.sandbox;
    if (isThere && running.status !== "failed") return running;
    void this.disconnect(id);
    const connection = new Connection({
      ...options,
      // After the last run has ended, which may hold a port or a lock.
      secrets: () => Promise.all(this.#closing).then(options.secrets),
    });
    this.#byId.set(id, connection);
    return connection;
  }

  async disconnect(id: string): Promise<void> {
    const closing = this.#byId.get(id)?.close();
    if (!closing) return;
    this.#byId.delete(id);
    this.#closing.add(closing);
    await closing;
    this.#closing.delete(closing);
  }

  keepOnly(isWanted: (id: string, connection: Connection) => boolean): void {
    for (const [id, connection] of this.#byId) if (!isWanted(id, connection)) void this.disconnect(id);
  }

  async close(): Promise<void> {
    this.keepOnly(() => false);
    await Promise.all(this.#closing);
  }
}
