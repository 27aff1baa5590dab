import { deflateRawSync, inflateRawSync } from 'node:zlib';

/** A file's text, which can lie compressed until it is next read. */
export class StoredText {
  readonly length: number;
  private isPacked = false;

  constructor(private content: string) {
    this.length = content.length;
  }

  get text(): string {
    if (this.isPacked) this.content = inflateRawSync(Buffer.from(this.content, 'latin1')).toString();
    this.isPacked = false;
    return this.content;
  }

  pack(): void {
    if (this.isPacked) return;
    // A buffer would hold on to the larger one that it was cut from.
    this.content = deflateRawSync(this.content, { level: 1 }).toString('latin1');
    this.isPacked = true;
  }
}
