import { readFile } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import {
  DefaultResourceLoader,
  type ExtensionFactory,
  type ExtensionRuntime,
  getAgentDir,
  initTheme,
  type LoadExtensionsResult,
  type SettingsManager,
} from "@earendil-works/pi-coding-agent";
import { type Problem, toProblem } from "../protocol/problems.ts";
import { detectEncoding } from "../tools/files/encoding.ts";
import { toLf } from "../tools/files/line-ends.ts";
import type { Leash } from "./extension-leash.ts";

export interface LoaderOptions {
  cwd: string;
  settingsManager: SettingsManager;
  systemPrompt(): string;
  allowsSkill(name: string): boolean;
  /** Kochab's own. They load last, so the gate sees the arguments as other extensions have left them. */
  extensionFactories: ExtensionFactory[];
}

interface Instructions {
  path: string;
  content: string;
}

type Skills = ReturnType<DefaultResourceLoader["getSkills"]>;
type Prompts = ReturnType<DefaultResourceLoader["getPrompts"]>;

/** A private step of Pi's loader. Its public overrides come too late: each extension has run by then. */
interface LoadsExtensions {
  loadExtensionPaths(paths: string[], runtime?: ExtensionRuntime): Promise<LoadExtensionsResult>;
}

/** Pi reads every file as UTF-8 with its line ends, and Windows saves many otherwise. */
async function decoded({ path, content }: Instructions): Promise<Instructions> {
  const bytes = content.includes("\ufffd") && (await readFile(path));
  const text = (bytes && (await detectEncoding(bytes))?.decode(bytes)) || content;
  return { path, content: toLf(text).trim() };
}

/** Finds all that Pi would, and gives Pi only what is switched on. */
export class ResourceLoader extends DefaultResourceLoader {
  /** Each extension that was found, with the reason if it was given up on. */
  readonly extensionPaths = new Map<string, Problem | undefined>();
  readonly #readDisabled: () => string[];
  readonly #allowsSkill: (name: string) => boolean;
  #disabled = new Set<string>();
  #contextFiles: Instructions[] = [];
  #appended: Instructions[] = [];

  constructor({ systemPrompt, allowsSkill, ...options }: LoaderOptions, readDisabled: () => string[], leash: Leash) {
    super({ ...options, agentDir: getAgentDir(), noThemes: true });
    this.getSystemPrompt = systemPrompt;
    this.#readDisabled = readDisabled;
    this.#allowsSkill = allowsSkill;

    const pi = this as unknown as LoadsExtensions;
    const load = pi.loadExtensionPaths.bind(this);
    pi.loadExtensionPaths = async (paths, runtime) => {
      const all = await load([], runtime);
      for (const path of paths) {
        this.extensionPaths.set(path, undefined);
        if (this.#disabled.has(path)) continue;
        // Extensions style their text with Pi's theme, which throws until there is one.
        if (all.extensions.length === 0) initTheme();
        leash.catchStrays(path);
        try {
          const { extensions, errors } = await leash.hold(path, load([path], all.runtime), true);
          all.extensions.push(...extensions.map((extension) => leash.around(extension)));
          all.errors.push(...errors);
        } catch (error) {
          this.extensionPaths.set(path, toProblem(error));
        }
      }
      return all;
    };
  }

  override async reload(): Promise<void> {
    this.#disabled = new Set(this.#readDisabled());
    this.extensionPaths.clear();
    await super.reload();
    const texts = super.getAppendSystemPrompt();
    const appended = this.getAppendSystemPromptSources().map(({ path }, at) => ({ path, content: texts[at] ?? "" }));
    this.#appended = await Promise.all(appended.map(decoded));
    this.#contextFiles = await Promise.all(super.getAgentsFiles().agentsFiles.map(decoded));
  }

  get areSwitchesStale(): boolean {
    return !isDeepStrictEqual(this.#disabled, new Set(this.#readDisabled()));
  }

  /** Also what is switched off. */
  get found(): { instructions: Instructions[]; skills: Skills; prompts: Prompts } {
    const instructions = [...this.#appended, ...this.#contextFiles];
    return { instructions, skills: super.getSkills(), prompts: super.getPrompts() };
  }

  override getSkills(): Skills {
    const { skills, diagnostics } = super.getSkills();
    return {
      skills: skills.filter(({ name, filePath }) => !this.#disabled.has(filePath) && this.#allowsSkill(name)),
      diagnostics,
    };
  }

  override getPrompts(): Prompts {
    const { prompts, diagnostics } = super.getPrompts();
    return { prompts: prompts.filter(({ filePath }) => !this.#disabled.has(filePath)), diagnostics };
  }

  override getAgentsFiles(): { agentsFiles: Instructions[] } {
    return { agentsFiles: this.#contextFiles.filter(({ path }) => !this.#disabled.has(path)) };
  }

  override getAppendSystemPrompt(): string[] {
    return this.#appended.flatMap(({ path, content }) => (this.#disabled.has(path) ? [] : content));
  }
}
