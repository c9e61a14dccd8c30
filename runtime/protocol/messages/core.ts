export const CORE_MESSAGES = {
  noWorkspace: "No folder is open. Open a project folder first.",
  missingFolder: "The folder {{path}} does not exist. Choose another folder.",
  noModel: "No model server was found. Start Ollama, LM Studio, llama.cpp or vLLM, or give a server's address.",
  noModelsOnServer: "{{url}} has no models. Download or load one there, then try again.",
  badAddress: "“{{url}}” is not a server address. Use a form like http://localhost:8080, with any key given apart.",
  badCertificate:
    "The certificate of {{url}} is not trusted ({{detail}}). If it comes from your own or your company's authority, add that to the system's store and restart Kochab. Otherwise check the address and this computer's clock.",
  serverDown: "Nothing answers at {{url}} ({{detail}}). Start the server or correct the address.",
  serverLoading: "{{url}} is still loading its model. Wait a moment, then try again.",
  wrongAddress: "{{url}} answers, but not as a model server ({{detail}}). Check the address and the protocol.",
  redirected: "{{url}} redirects to {{target}}. Nothing was sent there. If you trust it, use that address instead.",
  keyRejected: "{{url}} did not accept the API key ({{detail}}). Enter the right key, then try again.",
  keyMissing: "{{url}} needs an API key. Enter one in Models & Access, or set KOCHAB_API_KEY for the command line.",
  signInFailed: "Sign-in failed: {{detail}}. Sign in again, or use an API key.",
  unknownModel: "{{url}} has no model “{{model}}”. Choose one of its models: {{models}}.",
  toolsUnsupported: "The model {{model}} cannot call tools. Choose another model, or switch to Chat.",
  toolsDisabled: "The server was started without tool calling. Restart it with {{flags}}, or switch to Chat.",
  rateLimited: "{{url}} is refusing requests for now ({{detail}}). Wait, then try again.",
  serverError: "{{url}} reported an error: {{detail}}. Check the server's log, then try again.",
  streamBroke: "The reply from {{url}} broke off ({{detail}}). Check that the server is still running, then try again.",
  emptyStream:
    "{{url}} accepted the request and sent nothing back. The prompt may not fit its window: check the server's log, or set the true context limit.",
  promptTooLarge:
    "The request needs about {{tokens}} tokens, and the model's window holds {{limit}}, answer included. Shorten the prompt, or load the model with a larger window.",
  instructionsTooLarge:
    "The request needs about {{tokens}} tokens, most of them for instructions and tools, and the model's window holds {{limit}}. Shorten AGENTS.md or the system prompt, or load the model with a larger window.",
  pinsTooLarge:
    "The request needs about {{tokens}} tokens, many of them for pinned results, and the model's window holds {{limit}}. Unpin some, then try again.",
  promptCut:
    "The server read only {{read}} of about {{sent}} tokens, so the model did not see everything. Set this server's true context limit, or load the model with a larger window.",
  noAnswer: "The model ended its turn without an answer, even when asked again. Try again, or choose another model.",
  unfinished: "The model announced a step and stopped without taking it, even when asked again. Tell it to go on.",
  outputLimit: "The answer was cut off at the output limit. Ask the model to go on, or lower the reasoning level.",
  toolLoop:
    "Stopped: the model repeated the same {{tool}} call with the same result. Give it a hint, or choose another model.",
  textLoop: "Stopped: the model was repeating the same text without end. Try again, or choose another model.",
  replyTooLarge:
    "Stopped: {{url}} sent more than any model writes in one reply. Check the address and the server's log.",
  compactionFailed: "The history could not be summarised ({{detail}}). Nothing was lost. Try /compact again.",
  nothingToCompact: "The history is already as short as it can be.",
  checkpointPruned:
    "That checkpoint was removed to make room for newer ones, so nothing was restored. Choose a later turn.",
  pullFailed: "Ollama could not download {{model}}: {{detail}}. Check the name, then try again.",
  busy: "A turn is still running. Stop it or let it finish first.",
  sessionInUse: "That session is open in another window or command. Close it there, or start a new session.",
  sessionUnreadable:
    "The session {{path}} could not be opened ({{detail}}). The file is untouched. Start a new session.",
  newerDatabase: "{{path}} was written by a newer Kochab and is untouched. Update Kochab to open it.",
  workerRestarted: "The agent's process ended unexpectedly and was restarted. Every finished message was kept.",
  workerFailed: "The agent's process keeps ending ({{detail}}). Close this window and open it again.",
  unexpected: "Something went wrong: {{detail}}. Try again.",
} as const;
