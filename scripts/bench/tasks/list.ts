import { execaSync } from "execa";
import { PROJECT } from "./project.ts";

interface Result {
  answer: string;
  workspace: string;
  /** The task's file as it was left. */
  text: string;
}

export interface Task {
  name: string;
  prompt: string;
  /** The one file that the task may change or make. */
  file?: string;
  isDone(result: Result): boolean;
}

function says(pattern: RegExp): Task["isDone"] {
  return ({ answer }) => pattern.test(answer);
}

function becomes(file: keyof typeof PROJECT, from: string, to: string): Pick<Task, "file" | "isDone"> {
  return { file, isDone: ({ text }) => text.trim() === PROJECT[file].replace(from, to).trim() };
}

export const TASKS: Task[] = [
  { name: "port", prompt: "Which port is set in config.json?", isDone: says(/\b7431\b/) },
  {
    name: "create",
    prompt: "Create a file named TODO.txt that contains the line: order more flour",
    file: "TODO.txt",
    isDone: ({ text }) => text.trim() === "order more flour",
  },
  {
    name: "constant",
    prompt: "In src/limits.js, change MAX_RETRIES to 5.",
    ...becomes("src/limits.js", "RETRIES = 3", "RETRIES = 5"),
  },
  { name: "log", prompt: "Find the ERROR line in logs/server.log. What went wrong?", isDone: says(/quota/i) },
  { name: "command", prompt: "Run `node stock.js` and tell me how many items are in stock.", isDone: says(/\b458\b/) },
  { name: "definition", prompt: "Which file defines the function formatPrice?", isDone: says(/\bdisplay\.js\b/) },
  {
    name: "setting",
    prompt: "Change the currency in config.json from EUR to USD.",
    ...becomes("config.json", "EUR", "USD"),
  },
  {
    name: "bug",
    prompt: "`node test.js` fails because of a bug in src/cart.js. Fix the bug.",
    file: "src/cart.js",
    isDone: ({ workspace }) =>
      !execaSync(process.execPath, ["test.js"], { cwd: workspace, reject: false, timeout: 10_000 }).failed,
  },
];
