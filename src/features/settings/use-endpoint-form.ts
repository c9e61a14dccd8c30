import { useState } from "react";
import type { Endpoint, ServerStatus } from "../../../runtime/protocol/models.ts";
import type { Problem } from "../../../runtime/protocol/problems.ts";
import { useWindow } from "../../app/window-store.ts";
import { call } from "../../app/worker.ts";
import { chooseModel, refreshServers } from "../models/store.ts";
import { type DraftProps, fromDraft, toDraft } from "./endpoint-draft.ts";
import { showPage, useSettings } from "./store.ts";

type Action = "test" | "save" | "signIn";

export type Outcome =
  { kind: "problem"; problem: Problem } | { kind: "tested"; status: ServerStatus } | { kind: "saved" };

export interface EndpointForm extends DraftProps {
  apiKey: string;
  setApiKey(key: string): void;
  busy: Action | null;
  outcome: Outcome | null;
  run(action: Action): Promise<void>;
}

interface Submission {
  endpoint: Endpoint;
  key: string | null;
}

/** `pageId` is the settings page that holds the form, and `server` what is known at its address. */
export function useEndpointForm(pageId: string, initial: Partial<Endpoint>, server?: ServerStatus): EndpointForm {
  const [draft, setDraft] = useState(() => toDraft(initial));
  const [apiKey, setApiKey] = useState("");
  const [invalid, setInvalid] = useState<PropertyKey[]>([]);
  const [busy, setBusy] = useState<Action | null>(null);
  const [outcome, setOutcome] = useState<Outcome | null>(null);

  async function test(submission: Submission): Promise<Outcome | null> {
    const status = await call("testEndpoint", submission);
    if (!status) return null;
    return status.problem ? { kind: "problem", problem: status.problem } : { kind: "tested", status };
  }

  /** Gives the address as it was saved. */
  async function store(submission: Submission): Promise<{ url: string } | { problem: Problem } | undefined> {
    const { page } = useSettings.getState();
    const saved = await call("saveEndpoint", submission);
    if (!saved || "problem" in saved) return saved;
    if (page?.kind === "server" && page.url !== saved.url) await move(page.url, saved.url, server?.saved ?? false);
    setDraft((draft) => ({ ...draft, url: saved.url }));
    setApiKey("");
    if (useSettings.getState().page === page) showPage({ kind: "server", url: saved.url, from: pageId });
    return saved;
  }

  async function save(submission: Submission, thenSignIn: boolean): Promise<Outcome | null> {
    const saved = await store(submission);
    if (!saved) return null;
    if ("problem" in saved) return { kind: "problem", problem: saved.problem };
    const problem = thenSignIn ? await call("signIn", saved) : null;
    await refreshServers();
    if (problem) return { kind: "problem", problem };
    return thenSignIn ? null : { kind: "saved" };
  }

  async function run(action: Action): Promise<void> {
    const { endpoint, invalid } = fromDraft(draft);
    setInvalid(invalid);
    setOutcome(null);
    if (!endpoint) return;
    const submission = { endpoint, key: (endpoint.auth === "key" && apiKey.trim()) || null };
    setBusy(action);
    setOutcome(await (action === "test" ? test(submission) : save(submission, action === "signIn")));
    setBusy(null);
  }

  const onChange: DraftProps["onChange"] = (change) => {
    setDraft({ ...draft, ...change });
    setInvalid(invalid.filter((name) => !(name in change)));
    setOutcome(null);
  };

  return { draft, invalid, onChange, apiKey, setApiKey, busy, outcome, run };
}

/** An address is an endpoint's identity, so a corrected one is a new endpoint that takes the old one's place. */
async function move(from: string, to: string, wasSaved: boolean): Promise<void> {
  const { model } = useWindow.getState().settings;
  if (model?.url === from) await chooseModel({ url: to, id: model.id });
  if (wasSaved) await call("removeEndpoint", { url: from });
}
