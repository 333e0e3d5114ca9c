/** A content block of the Messages API. It is kept whole, since thinking must go back exactly as it came. */
export interface Block {
  type: string;
  [field: string]: unknown;
}

export interface Message {
  role: "user" | "assistant";
  content: Block[];
}

export interface ToolSpec {
  name: string;
  description: string;
  input_schema: Record<string, unknown>;
}
