/** A stretch of a source file, in UTF-16 offsets. `file` is an absolute path. */
export interface Location {
  readonly file: string;
  readonly start: number;
  readonly end: number;
}

/** Replaces a stretch with `text`, which already has the file's line ends. */
export interface TextEdit extends Location {
  readonly text: string;
}
