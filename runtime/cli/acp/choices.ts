import { isDeepStrictEqual } from "node:util";
import { RequestError, type SessionConfigOption, type SessionModeState } from "@agentclientprotocol/sdk";
import { type ModelRef, ReasoningLevel } from "../../protocol/models.ts";
import { ModeId } from "../../protocol/modes.ts";
import { ApprovalMode, type SessionSettings } from "../../protocol/settings.ts";
import { isSameServer } from "../../providers/address.ts";
import { glanceAtServer } from "../../providers/server.ts";
import { glanceAround } from "../../session/discovery.ts";
import type { Session } from "../../session/session.ts";
import { savedEndpoints } from "../../storage/endpoints.ts";
import type { CommandLine } from "../command-line.ts";

const LIST_TIMEOUT_MS = 3000;

const APPROVALS: Record<ApprovalMode, string> = {
  ask: "Asks before anything but reading",
  balanced: "Edits the project after a checkpoint, and asks about the rest",
  full: "Runs any command without asking",
};

/** One of a session's settings, and what it may be set to. */
interface Menu {
  id: keyof SessionSettings;
  name: string;
  category: string;
  entries: { value: string; name: string; description?: string; setting: unknown }[];
}

function entryOf(value: string): Menu["entries"][number] {
  return { value, name: value.charAt(0).toUpperCase() + value.slice(1), setting: value };
}

const APPROVAL_MENU: Menu = {
  id: "approval",
  name: "Approvals",
  category: "mode",
  entries: ApprovalMode.options.map((mode) => ({ ...entryOf(mode), description: APPROVALS[mode] })),
};

function builtInMenus(models: readonly ModelRef[]): Menu[] {
  const entries = models.map((model) => ({
    value: `${model.id}@${model.url}`,
    name: model.id,
    description: model.url,
    setting: model,
  }));
  const levels = [{ ...entryOf("auto"), setting: null }, ...ReasoningLevel.options.map(entryOf)];
  return [
    { id: "model", name: "Model", category: "model", entries },
    { id: "reasoning", name: "Reasoning", category: "thought_level", entries: levels },
    { id: "mode", name: "Mode", category: "_context", entries: ModeId.options.map(entryOf) },
  ];
}

/** Those of the session's server, and of the saved and found ones that need no key from the window. */
async function modelsAround(current: ModelRef, { db, models }: CommandLine): Promise<ModelRef[]> {
  const saved = savedEndpoints(db).filter(({ url, auth }) => auth === "none" && !isSameServer(url, current.url));
  const known = [current, ...saved];
  const found = (await glanceAround(models, known)).map(({ endpoint }) => endpoint);
  const lists = [...known, ...found].map(async ({ url }) => {
    const access = models.accessTo(url, await models.keyFor(url), AbortSignal.timeout(LIST_TIMEOUT_MS));
    return (await glanceAtServer(models.endpointAt(url), access)).models.map(({ id }) => ({ url, id }));
  });
  const listed = (await Promise.allSettled(lists)).flatMap((list) => (list.status === "fulfilled" ? list.value : []));
  return listed.some((model) => isDeepStrictEqual(model, current)) ? listed : [current, ...listed];
}

/** The composer's menus, as a client's modes and configuration options. */
export class Choices {
  readonly #session: Session;
  readonly #menus: Menu[];

  static async of(session: Session, commandLine: CommandLine): Promise<Choices> {
    const { model } = session.settings;
    const isBuiltIn = model && !session.isOutside;
    return new Choices(session, isBuiltIn ? builtInMenus(await modelsAround(model, commandLine)) : []);
  }

  private constructor(session: Session, menus: Menu[]) {
    this.#session = session;
    this.#menus = [APPROVAL_MENU, ...menus];
  }

  get modes(): SessionModeState {
    const availableModes = APPROVAL_MENU.entries.map(({ value, name, description }) => ({
      id: value,
      name,
      description,
    }));
    return { currentModeId: this.#session.settings.approval, availableModes };
  }

  get options(): SessionConfigOption[] {
    return this.#menus.map(({ entries, ...menu }) => ({
      ...menu,
      type: "select",
      currentValue:
        entries.find(({ setting }) => isDeepStrictEqual(setting, this.#session.settings[menu.id]))?.value ?? "",
      options: entries.map(({ setting: _, ...option }) => option),
    }));
  }

  choose(id: string, value: string | boolean): void {
    const entry = this.#menus.find((menu) => menu.id === id)?.entries.find((each) => each.value === value);
    if (!entry) throw RequestError.invalidParams(undefined, `${id} cannot be set to ${value}`);
    this.#session.configure({ [id]: entry.setting });
  }
}
