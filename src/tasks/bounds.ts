/** How much Cascade will read. Each is far above what people write, and is refused quickly when passed. */
export const BOUNDS = {
  fileBytes: 1024 * 1024,
  /** Lists and maps inside one another. */
  nesting: 32,
  /** Values that aliases may stand for, in one file. */
  aliasedValues: 10_000,
  folderDepth: 32,
  taskFiles: 250_000,
};

export const TOO_LARGE = "The file is over 1 MB. Move logs and data to a file of their own, and name it here.";
