// The Textures view: each capture of the workspace, its textures, and their state.
import path from 'node:path';
import {
  type Disposable,
  EventEmitter,
  ThemeIcon,
  type TreeDataProvider,
  TreeItem,
  TreeItemCollapsibleState,
  type Uri,
  workspace,
} from 'vscode';
import { type CapturedObject, captureExtension } from '../../native/capture/format';
import { peekAtCapture } from '../../native/capture/reader';
import { displayName, parseSignature } from '../../native/capture/signature';
import { describeGeometry, objectState, summarizeTexture } from '../../native/capture/wording';

const captures = `**/*${captureExtension}`;

class Row extends TreeItem {
  constructor(
    label: string,
    details: Partial<TreeItem>,
    readonly children: readonly Row[] = [],
  ) {
    super(label, children.length > 0 ? TreeItemCollapsibleState.Collapsed : TreeItemCollapsibleState.None);
    Object.assign(this, details);
  }
}

function objectRow(object: CapturedObject): Row {
  const { kind, handle, description } = object;
  return new Row(
    `${kind} ${handle}`,
    { description: summarizeTexture(description), iconPath: new ThemeIcon(kind === 'texture' ? 'file-media' : 'edit') },
    objectState(object).map(([label, text]) => new Row(label, { description: text, tooltip: text })),
  );
}

async function captureRow(uri: Uri): Promise<Row> {
  const file = path.basename(uri.fsPath);
  try {
    const capture = await peekAtCapture(uri.fsPath);
    const details = {
      id: uri.toString(),
      description: `launch ${capture.launch} · ${file}`,
      tooltip: `${capture.kernel}\n${describeGeometry(capture)}\n${capture.program} on ${capture.device}`,
      iconPath: new ThemeIcon('device-camera'),
      command: { title: 'Open', command: 'vscode.open', arguments: [uri] },
    };
    return new Row(displayName(parseSignature(capture.kernel)), details, capture.objects.map(objectRow));
  } catch (error) {
    return new Row(file, {
      description: 'cannot be opened',
      tooltip: (error as Error).message,
      iconPath: new ThemeIcon('error'),
    });
  }
}

export class TexturesView implements TreeDataProvider<Row>, Disposable {
  private readonly changed = new EventEmitter<void>();
  private readonly watcher = workspace.createFileSystemWatcher(captures);
  readonly onDidChangeTreeData = this.changed.event;

  constructor() {
    const { onDidCreate, onDidChange, onDidDelete } = this.watcher;
    for (const event of [onDidCreate, onDidChange, onDidDelete]) event(() => this.changed.fire());
  }

  getTreeItem(row: Row): TreeItem {
    return row;
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    if (parent) return [...parent.children];
    const files = await workspace.findFiles(captures);
    return Promise.all(files.sort((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true })).map(captureRow));
  }

  dispose(): void {
    this.watcher.dispose();
    this.changed.dispose();
  }
}
