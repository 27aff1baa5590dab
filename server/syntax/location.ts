/** In UTF-16 offsets. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A stretch of a source file. `file` is an absolute path. */
export interface Location extends Range {
  readonly file: string;
}

/** Replaces a stretch with `text`, which already has the file's line ends. */
export interface TextEdit extends Location {
  readonly text: string;
}

export function contains({ file, start, end }: Location, inner: Location): boolean {
  return inner.file === file && start <= inner.start && inner.end <= end;
}
