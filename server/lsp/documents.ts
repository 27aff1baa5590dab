import path from 'node:path';
import { TextDocuments, type Connection } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';

/** The documents that are open in the editor, under the paths by which analysis knows them. */
export class Documents {
  private readonly open = new Map<string, TextDocument>();
  private readonly files = new Map<string, string>();

  /** A document that is no file, such as an untitled one, gets a made-up path in `homeOfUnsaved`. */
  constructor(private readonly homeOfUnsaved: () => string) {}

  listen(connection: Connection, changed: (file: string) => void): void {
    const synced = new TextDocuments(TextDocument);
    synced.onDidChangeContent(({ document }) => {
      const file = this.fileOf(document.uri);
      this.files.set(document.uri, file);
      this.open.set(file, document);
      changed(file);
    });
    synced.onDidClose(({ document }) => {
      const file = this.fileOf(document.uri);
      this.files.delete(document.uri);
      this.open.delete(file);
      changed(file);
    });
    synced.listen(connection);
  }

  at(file: string): TextDocument | undefined {
    return this.open.get(file);
  }

  paths(): string[] {
    return [...this.open.keys()];
  }

  fileOf(uri: string): string {
    const known = this.files.get(uri);
    if (known !== undefined) return known;
    const { scheme, fsPath } = URI.parse(uri);
    return scheme === 'file' ? fsPath : path.join(this.homeOfUnsaved(), `${encodeURIComponent(uri)}.cu`);
  }

  /** As the editor spells it, since editors differ in what they escape. */
  uriOf(file: string): string {
    return this.open.get(file)?.uri ?? URI.file(file).toString();
  }
}
