/** The path of `program` from the conda-forge package `spec`, installed on first use in an environment of its own. */
export function condaProgram(spec: string, program: string): Promise<string>;

/** Unpacks one conda-forge package into the new folder `prefix`. */
export function installWithoutDependencies(spec: string, prefix: string): void;
