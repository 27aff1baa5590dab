import { CodeActionKind, type CodeAction, type CodeActionParams, type Diagnostic } from 'vscode-languageserver';
import { suppression } from '../engine';
import { combineFixes } from '../fixes';
import { messageOf } from '../project/source-text';
import type { Finding } from '../rules/finding';
import type { TextEdit } from '../syntax/location';
import { toDiagnostic } from './diagnostics';
import { referenceEdits } from './migration';
import type { Root } from './root';
import type { Workspace } from './workspace';
import { toWorkspaceEdit } from './workspace-edit';

const fixAllKind = `${CodeActionKind.SourceFixAll}.texelscope`;
export const codeActionKinds = [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite, fixAllKind];

interface Offer {
  readonly title: string;
  readonly kind: string;
  /** Tells apart offers with one title. */
  readonly origin?: string;
  readonly diagnostics?: Diagnostic[];
  readonly isPreferred?: boolean;
  /** It changes signatures, so it must see every caller. */
  readonly needsWholeProject?: boolean;
  edits(): readonly TextEdit[];
}

/** Enough to find an offer again. Its edits are computed from the text as it stands when the user chooses it. */
interface ActionData {
  readonly request: Pick<CodeActionParams, 'textDocument' | 'range'>;
  readonly origin?: string;
}

function findingOffers(workspace: Workspace, root: Root, finding: Finding): Offer[] {
  const diagnostic = toDiagnostic(root, finding);
  const { line, character } = diagnostic.range.start;
  const shared = { kind: CodeActionKind.QuickFix, diagnostics: [diagnostic], origin: `${line}:${character}` };
  const isMigration = finding.rule === 'texture-reference';
  return [
    ...finding.fixes.map((fix, index) => ({
      ...shared,
      title: fix.title,
      isPreferred: index === 0,
      needsWholeProject: isMigration,
      edits: () => (isMigration ? referenceEdits(workspace, root, finding.at) : fix.edits()),
    })),
    { ...shared, title: `Suppress ${finding.rule} with a comment`, edits: () => [suppression(root.project, finding)] },
  ];
}

function offersAt(workspace: Workspace, root: Root, file: string, { range }: ActionData['request']): Offer[] {
  const [start, end] = [root.offset(file, range.start), root.offset(file, range.end)];
  const findings = root.findings(file);
  const here = findings.filter(({ at }) => at.start <= end && at.end >= start);
  // This runs on save, where a migration, which has its own preview, would be a surprise.
  const mendable = findings.filter(({ rule, fixes }) => rule !== 'texture-reference' && fixes.some((fix) => fix.safe));
  const fixAll = {
    title: 'Apply all safe Texelscope fixes in this file',
    edits: () => combineFixes(mendable, { allowsUnsafe: false, mayEdit: (path) => path === file }).edits,
  };
  return [
    ...here.flatMap((finding) => findingOffers(workspace, root, finding)),
    ...root.engine.refactors(file, start).map((fix) => ({
      title: fix.title,
      kind: CodeActionKind.RefactorRewrite,
      needsWholeProject: true,
      edits: () => fix.edits(),
    })),
    ...(mendable.length > 1 && here.some((each) => mendable.includes(each))
      ? [{ ...fixAll, kind: CodeActionKind.QuickFix }]
      : []),
    ...(mendable.length > 0 ? [{ ...fixAll, kind: fixAllKind }] : []),
  ];
}

/** A source action is offered only to a client that asks for one, as on save. */
function isWanted(kind: string, only: readonly string[] = [CodeActionKind.QuickFix, CodeActionKind.Refactor]): boolean {
  return only.some((wanted) => wanted === '' || `${kind}.`.startsWith(`${wanted}.`));
}

function withEdit(workspace: Workspace, root: Root, action: CodeAction, offer: Offer): CodeAction {
  const edits = offer.edits();
  if (edits.length === 0 && offer.kind !== fixAllKind) {
    throw new Error(`“${offer.title}” cannot be done safely here.`);
  }
  return { ...action, edit: toWorkspaceEdit(workspace, [{ root, edits }]) };
}

export function codeActions(workspace: Workspace, { textDocument, range, context }: CodeActionParams): CodeAction[] {
  const { root, file } = workspace.find(textDocument.uri) ?? {};
  if (!root || !file) return [];
  const request = { textDocument, range };
  const support = workspace.client.capabilities.textDocument?.codeAction;
  return offersAt(workspace, root, file, request)
    .filter(({ kind }) => isWanted(kind, context.only))
    .flatMap((offer) => {
      const { title, kind, diagnostics, isPreferred, origin } = offer;
      const action = { title, kind, diagnostics, isPreferred, data: { request, origin } satisfies ActionData };
      if (support?.resolveSupport?.properties.includes('edit')) return [action];
      try {
        if (offer.needsWholeProject && !root.isWhole) throw new Error('The project has not been read yet.');
        return [withEdit(workspace, root, action, offer)];
      } catch (error) {
        return support?.disabledSupport ? [{ ...action, disabled: { reason: messageOf(error) } }] : [];
      }
    });
}

export async function resolveCodeAction(workspace: Workspace, action: CodeAction): Promise<CodeAction> {
  if (action.edit) return action;
  const { request, origin } = action.data as ActionData;
  function chosen(): { root: Root; offer: Offer } {
    const found = workspace.find(request.textDocument.uri);
    const offers = found ? offersAt(workspace, found.root, found.file, request) : [];
    const offer = offers.find((each) => each.title === action.title && each.origin === origin);
    if (!found || !offer) throw new Error('The file has changed. Choose the fix again.');
    return { root: found.root, offer };
  }
  const first = chosen();
  if (first.offer.needsWholeProject) await workspace.readAfresh(first.root);
  const { root, offer } = chosen();
  return withEdit(workspace, root, action, offer);
}
