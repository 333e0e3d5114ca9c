/** What a command is called with. It gives back its exit status. */
export interface Invocation<Options = Record<string, never>> {
  dir: string;
  json: boolean;
  args: readonly string[];
  options: Options;
}
