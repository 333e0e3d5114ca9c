export interface Diagnostic {
  /** The failing test's name, when a test failed. */
  test?: string;
  file?: string;
  line?: number;
  message: string;
}

/** What is left of a command's output for a model or a person to read. */
export interface Reduction {
  /** Under 8,000 characters, even as a JSON string. Short output comes back whole. */
  text: string;
  /** Whether `text` leaves anything out. */
  cut: boolean;
  diagnostics: readonly Diagnostic[];
  /**
   * A name for each failure, sorted, that stays the same when lines move or timings change. Empty when the output
   * does not name its failures, or names too many to keep.
   */
  failures: readonly string[];
}

/** Takes output as it comes, in bounded memory. */
export interface Reducer {
  write(chunk: Buffer): void;
  end(): Reduction;
}
