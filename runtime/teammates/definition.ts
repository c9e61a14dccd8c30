import { randomUUID } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { Agent } from "../protocol/agents.ts";
import { messageOf } from "../protocol/problems.ts";
import { Target } from "../protocol/targets.ts";
import { MAX_ROUTINES, RoutineDraft, Teammate } from "../protocol/teammates.ts";
import { normaliseAddress } from "../providers/address.ts";
import { identityOf, placementOf, setTarget } from "../sandbox/store.ts";
import { agentNamed, saveAgent } from "../storage/agents.ts";
import type { Db } from "../storage/database.ts";
import { change } from "./bell.ts";
import { textOfFile } from "./notes.ts";
import { withdrawRefusals } from "./refusals.ts";
import { removeRoutine, savedRoutines, saveRoutine } from "./routines.ts";
import { requireRest, saveTeammate, targetKeyOf, teammateNamed } from "./store.ts";

const MAX_BYTES = 4 * 2 ** 20;
/** Starts the id of an agent that a file made. It outlasts its teammate, and the file may take it up again. */
const FROM_FILE = "file-";

const AgentSettings = Agent.omit({ id: true, name: true }).strict();

/** A teammate as a JSON file, for a machine with no window. */
const Definition = Teammate.omit({ id: true })
  .extend({
    /** A saved agent's name, or the settings of an agent that gets the teammate's name. */
    agent: z.union([z.string(), AgentSettings]).prefault({}),
    target: Target.optional(),
    /** Where given, they take the place of those that it has. */
    routines: z.array(RoutineDraft.strict()).max(MAX_ROUTINES).optional(),
  })
  .strict();
type Definition = z.infer<typeof Definition>;

export async function readDefinition(path: string): Promise<Definition> {
  try {
    if ((await stat(path)).size > MAX_BYTES) throw new Error("it is over 4 MB");
    const definition = Definition.parse(JSON.parse(await textOfFile(await readFile(path))));
    const workspace = resolve(dirname(path), definition.workspace);
    if (!(await stat(workspace)).isDirectory()) throw new Error(`${workspace} is no folder`);
    return { ...definition, workspace };
  } catch (error) {
    const detail = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Error(`${path} does not describe a teammate:\n${detail}`);
  }
}

function agentFor(db: Db, { name, agent }: Definition, before: Teammate | undefined): string {
  if (typeof agent === "string") {
    const saved = agentNamed(db, agent);
    if (!saved) throw new Error(`There is no agent named “${agent}”. Name a saved one, or give its settings instead.`);
    return saved.id;
  }
  const namesake = agentNamed(db, name);
  const isOwn = namesake && (namesake.id === before?.agent || namesake.id.startsWith(FROM_FILE));
  const id = isOwn ? namesake.id : FROM_FILE + randomUUID();
  const model = agent.model && { ...agent.model, url: normaliseAddress(agent.model.url) };
  saveAgent(db, { ...agent, id, name, model });
  return id;
}

/** Routines that are unchanged keep their history and their next time. */
function replaceRoutines(db: Db, teammate: string, drafts: RoutineDraft[]): void {
  const unsaved = [...drafts];
  for (const { id, prompt, schedule } of savedRoutines(db, teammate)) {
    const index = unsaved.findIndex((draft) => isDeepStrictEqual(draft, { prompt, schedule }));
    if (index < 0) removeRoutine(db, id);
    else unsaved.splice(index, 1);
  }
  for (const draft of unsaved) saveRoutine(db, { ...draft, teammate });
}

function moveTo(db: Db, teammate: Teammate, target: Target): void {
  const key = targetKeyOf(teammate.id);
  if (identityOf(placementOf(db, key).target) !== identityOf(target)) requireRest(db, teammate);
  setTarget(db, key, target);
  withdrawRefusals(db);
}

/** Makes the teammate, or brings the one of that name in line. All of it, or nothing. */
export function applyDefinition(db: Db, definition: Definition): Teammate {
  return change(db, () => {
    const before = teammateNamed(db, definition.name);
    const id = before?.id ?? randomUUID();
    const teammate = Teammate.parse({ ...definition, id, agent: agentFor(db, definition, before) });
    saveTeammate(db, teammate);
    if (definition.target) moveTo(db, teammate, definition.target);
    if (definition.routines) replaceRoutines(db, id, definition.routines);
    return teammate;
  });
}
