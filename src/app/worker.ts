import { type BirpcReturn, createBirpc } from "birpc";
import * as z from "zod";
import { PORT_MESSAGE, WORKER_FAILED_MESSAGE } from "../../runtime/protocol/channels.ts";
import {
  COMMANDS,
  type CommandInput,
  type CommandName,
  type CommandOutput,
  type Commands,
} from "../../runtime/protocol/commands.ts";
import { Problem, toProblem } from "../../runtime/protocol/problems.ts";
import { WindowEvent } from "../../runtime/protocol/state.ts";
import { applyEvent, useWindow } from "./window-store.ts";

const MainMessage = z.discriminatedUnion("type", [
  z.object({ type: z.literal(PORT_MESSAGE) }),
  z.object({ type: z.literal(WORKER_FAILED_MESSAGE), problem: Problem }),
]);
const EventBatch = z.array(WindowEvent);

let rpc: BirpcReturn<Commands> | undefined;

export async function connectToWorker(): Promise<void> {
  window.addEventListener("message", ({ source, data, ports: [port] }) => {
    const message = source === window ? MainMessage.safeParse(data).data : undefined;
    if (message?.type === PORT_MESSAGE && port) attach(port);
    if (message?.type === WORKER_FAILED_MESSAGE) giveUp(message.problem);
  });
  try {
    const { demo } = await window.desktop.connect();
    useWindow.setState({ demo });
  } catch (error) {
    giveUp(toProblem(error));
  }
}

function attach(port: MessagePort): void {
  if (rpc) useWindow.setState({ link: "restarting" });
  rpc?.$close();
  rpc = createBirpc<Commands>(
    {},
    {
      post: (message) => port.postMessage(message),
      on: (receive) =>
        port.addEventListener("message", ({ data }) => {
          if (typeof data === "string") onEvents([{ type: "delta", text: data }]);
          else if (Array.isArray(data)) onEvents(data);
          else receive(data);
        }),
      off: () => port.close(),
      timeout: -1,
    },
  );
  port.start();
}

function onEvents(batch: unknown): void {
  const events = EventBatch.safeParse(batch);
  if (!events.success) useWindow.setState({ problem: toProblem(z.prettifyError(events.error)) });
  else useWindow.setState((store) => ({ ...events.data.reduce(applyEvent, store), link: "ready" }));
}

function giveUp(problem: Problem): void {
  useWindow.setState({ link: "failed", problem, run: null, approval: null, choice: null, pull: null, signIn: null });
  rpc?.$close();
}

export function dismissProblem(): void {
  // The worker would send no change for a problem that arose on this side.
  useWindow.setState({ problem: null });
  void call("dismissProblem");
}

/** Resolves once the store is true to the worker, or there will be no worker. */
export function settled(): Promise<void> {
  return new Promise((resolve) => {
    const check = (): void => {
      const { link } = useWindow.getState();
      if (link === "starting" || link === "restarting") return;
      unsubscribe();
      resolve();
    };
    const unsubscribe = useWindow.subscribe(check);
    check();
  });
}

type Input<Name extends CommandName> = undefined extends CommandInput<Name> ? [] : [input: CommandInput<Name>];

/**
 * Runs a command in the worker. A failure gives `undefined`, and needs no handling: the store's `problem` tells
 * the user. Where the worker died, that comes only after its successor has sent the session.
 */
export async function call<Name extends CommandName>(
  name: Name,
  ...args: Input<Name>
): Promise<CommandOutput<Name> | undefined> {
  await settled();
  let answer: unknown;
  try {
    answer = await rpc?.$callRaw({ method: name, args });
  } catch {
    await settled();
    return undefined;
  }
  const output = COMMANDS[name].output.safeParse(answer);
  if (output.success) return output.data as CommandOutput<Name>;
  if (rpc) useWindow.setState({ problem: toProblem(z.prettifyError(output.error)) });
  return undefined;
}
