import * as z from "zod";
import type { Ending, Memo } from "../../session/events.ts";
import type { ToolSpec } from "../../session/message.ts";
import type { Action, Job } from "../engine.ts";

export interface ToolResult {
  output: string;
  isError?: boolean;
  /** Set by a tool that ends the model's turn. */
  ending?: Ending;
  memo?: Memo;
  /** A JPEG for the model, in base64. */
  image?: string | undefined;
}

export interface Tool<Input = unknown> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** A call that a kill interrupted is run again, since that repeats nothing. */
  resumes?: true;
  /** It is run even when an earlier call of the same reply has ended the turn. */
  runsAfterEnding?: true;
  /** For a tool whose calls need permission: what this one would do, or why it cannot be made at all. */
  action?(input: Input, job: Job): Promise<Action | ToolResult | undefined>;
  run(input: Input, job: Job): Promise<ToolResult>;
}

/** Tools that the settings add to the built-in ones. */
export interface Toolset {
  tools: readonly Tool[];
  /** Host paths that its sandbox must see. */
  read?: readonly string[];
  /** What the system prompt says of them. */
  introduce?(job: Job): Promise<string>;
  close?(): Promise<void>;
}

/** Lets the type of `run`'s input follow from the schema. */
export function tool<Input>(definition: Tool<Input>): Tool<Input> {
  return definition;
}

/** Text that is handed to a shell, which cannot take a NUL. */
export const argument = z
  .string()
  .min(1)
  .refine((text) => !text.includes("\0"), "must not hold a NUL character");

export function refusal(output: string): ToolResult {
  return { output, isError: true };
}

/** Length limits are enforced, but not sent: llama.cpp cannot build its grammar of calls from a large `maxLength`. */
export function specOf({ name, description, input }: Pick<Tool, "name" | "description" | "input">): ToolSpec {
  const { $schema: _, ...input_schema } = z.toJSONSchema(input, {
    io: "input",
    override: ({ jsonSchema }) => delete jsonSchema.maxLength,
  });
  return { name, description, input_schema };
}
