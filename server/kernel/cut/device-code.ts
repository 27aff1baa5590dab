// Puts what a kernel needs into one text, in the order in which a compiler would have met it.
import { fetchFunctions } from '../../../model/fetch-functions';
import type { DeviceSource } from '../../../model/launch';
import type { Declaration, RecordDeclaration, SourceFile } from '../../syntax/ir';
import { contains, type Location, type TextEdit } from '../../syntax/location';
import type { Positions } from '../positions';
import { withCpp20 } from './cpp20';
import { handleNameOf, isReference } from './host-only';
import { droppedFunction, libraryTypedef } from './library-names';
import { neededMacros } from './macros';
import { identifiersIn, type Needs, recordIn } from './needs';
import referenceTypes from './references.h?raw';
import { Sites } from './sites';
import { replaceKeepingLines, TextCutter } from './text-cutter';
import { includeLines } from './toolkit-headers';
import { activeIncludes } from './unit';
import { neededUsings } from './usings';

/** A stretch of a file that goes into the device code. It is cut in its turn, so that sites are numbered in order. */
interface Piece {
  readonly at: Location;
  /** Whether other pieces within its stretch are already part of it. */
  readonly isWhole: boolean;
  cut(): string;
}

function inNamespaces(namespaces: readonly string[], text: string): string {
  return namespaces.reduceRight((inner, name) => `namespace ${name} {\n${inner}}\n`, text);
}

class DeviceCode {
  readonly sites: Sites;
  private readonly cutter: TextCutter;
  private readonly pieces: Piece[] = [];
  private readonly emitted = new Set<SourceFile>();
  private readonly outerDeclarations: readonly Declaration[];
  private readonly hasReferences: boolean;
  readonly outsideNames: string[];

  constructor(
    private readonly needs: Needs,
    positions: Positions,
  ) {
    const { unit, declarations, ids } = needs;
    const nested = new Set([...declarations].map((outer) => outer.kind !== 'record' && recordIn(outer)));
    this.outerDeclarations = [...declarations].filter((inner) => !inner.parent && !nested.has(inner as never));
    const isOutside = (id: string): boolean => !unit.declaring(id).some((found) => declarations.has(found));
    this.outsideNames = [...ids].filter(isOutside);
    this.hasReferences = [...declarations].some((declaration) =>
      (declaration.kind === 'function' ? declaration.parameters : [declaration]).some(
        (variable) => variable.kind === 'variable' && isReference(variable, unit),
      ),
    );
    this.sites = new Sites((id) => !isOutside(id), this.hasReferences);
    this.cutter = new TextCutter(unit, this.sites, positions);
  }

  text(): string {
    const { needs, cutter } = this;
    const written = this.addMacros();
    for (const declaration of this.outerDeclarations) this.addDeclaration(declaration, written);
    for (const { span, namespaces } of neededUsings(needs)) {
      const at = span.shown();
      this.outsideNames.push(...identifiersIn(span.text()));
      this.pieces.push({ at, isWhole: false, cut: () => inNamespaces(namespaces, cutter.expanded(at, span.text())) });
    }
    // A `using namespace` may come before the first of that namespace's declarations to be kept.
    const namespaces = new Set(this.outerDeclarations.map((declaration) => inNamespaces(declaration.namespaces, '')));
    return [
      ...includeLines(this.outsideNames, needs.unit.outsideIncludes()),
      ...this.libraryNames(),
      this.hasReferences ? referenceTypes : '',
      ...namespaces,
      ...needs.unit.roots.map((root) => this.emit(root)),
    ].join('');
  }

  private libraryNames(): string[] {
    const { ids, unit } = this.needs;
    const isOverload = ({ kind, templateParameters }: Declaration): boolean =>
      kind === 'function' && !templateParameters;
    const functions = [...ids].filter((id) => unit.declaring(id).every(isOverload));
    return [...this.outsideNames.map(libraryTypedef), ...functions.map(droppedFunction)];
  }

  /** Returns the words that are written in the needed code and macros. */
  private addMacros(): Set<string> {
    const { unit } = this.needs;
    const words = new Set(
      this.outerDeclarations.flatMap(({ span }) => {
        const at = span.editable();
        return at ? identifiersIn(unit.files.get(at.file)!.text.slice(at.start, at.end)) : [];
      }),
    );
    const macros = neededMacros(unit, words);
    for (const { at, name, body } of macros) {
      for (const token of [name, ...body]) words.add(token.text);
      this.pieces.push({ at, isWhole: true, cut: () => `#undef ${name.text}\n${this.cutter.written(at)}` });
    }
    for (const file of unit.files.values()) {
      for (const { keyword, at, isActive } of file.directives()) {
        const name = keyword === 'undef' && identifiersIn(file.text.slice(at.start, at.end))[1];
        // Analysis does not know the C library's macros, so it skips `#ifdef M_PI` where a variable takes that name.
        if (!name || !words.has(name) || !(isActive || unit.declaring(name).length > 0)) continue;
        this.pieces.push({ at, isWhole: true, cut: () => `#undef ${name}\n` });
      }
    }
    return words;
  }

  private addDeclaration(declaration: Declaration, written: ReadonlySet<string>): void {
    const { span, namespaces } = declaration;
    const at = span.shown();
    const mentions = declaration.kind === 'function' ? [...declaration.mentions] : [];
    const hasPastedFetch = mentions.some((id) => fetchFunctions.has(id) && !written.has(id));
    const isWhole = span.editable() !== undefined && !hasPastedFetch;
    const isHandle = declaration.kind === 'variable' && isReference(declaration, this.needs.unit);
    const hasSpace = declaration.specifiers.has('__device__') || declaration.specifiers.has('__constant__');
    const prefix = isHandle && !hasSpace ? '__constant__\n' : this.memberHandles(declaration);
    const text = (): string =>
      isWhole
        ? this.cutter.written(at, [
            ...this.memberEdits(recordIn(declaration)),
            ...(isHandle ? this.withoutSampler(at) : []),
            ...this.asDefinition(declaration, at),
          ])
        : this.cutter.expanded(at, this.expansionOf(declaration));
    // `float a, b;` is two declarations with one text.
    const isRepeat = this.outerDeclarations.find((other) => other.span === span) !== declaration;
    // The text of a record that stands in a longer declaration ends at its brace.
    const end = declaration.kind === 'record' ? ';\n' : '';
    if (!isRepeat) this.pieces.push({ at, isWhole, cut: () => inNamespaces(namespaces, prefix + text() + end) });
  }

  /** The launch sets a variable that another translation unit defines, so its first declaration can do for that. */
  private asDefinition(declaration: Declaration, at: Location): TextEdit[] {
    if (!this.needs.undefinedVariables().includes(declaration as never)) return [];
    const tokens = this.needs.unit.files.get(at.file)!.tokens(at.start, at.end);
    const keyword = tokens.findIndex(({ text }) => text === 'extern');
    const isLinkage = tokens[keyword + 1]?.text.startsWith('"');
    const last = tokens[isLinkage ? keyword + 1 : keyword];
    return last ? [{ ...tokens[keyword]!.at, end: last.at.end, text: '' }] : [];
  }

  /** A class cannot have `__constant__` members, so its references keep their handles in variables before it. */
  private memberHandles(declaration: Declaration): string {
    const members = recordIn(declaration)?.members?.filter((member) => this.isKeptReference(member)) ?? [];
    return members.map((member) => `__constant__ unsigned long long ${handleNameOf(member)};\n`).join('');
  }

  private isKeptReference(member: Declaration): boolean {
    const isStatic = member.kind === 'variable' && member.specifiers.has('static');
    return isStatic && this.needs.declarations.has(member) && isReference(member, this.needs.unit);
  }

  /** A reference's constructor sets its sampler, which now belongs to the launch. */
  private withoutSampler(at: Location): TextEdit[] {
    return this.outerDeclarations.flatMap((reference) => {
      const given = reference.kind === 'variable' ? reference.constructorArguments?.span.editable() : undefined;
      return given && contains(at, given) ? replaceKeepingLines(this.needs.unit.files.get(at.file)!, given) : [];
    });
  }

  /** What stands for a member in the device code, where that is not its own text. */
  private replacementOf(member: Declaration): string | undefined {
    const words = member.kind === 'variable' ? this.needs.standIns.get(member) : undefined;
    if (words) return `struct { unsigned long long hostOnly[${words}]; } ${member.name.id};`;
    if (member.kind === 'variable' && this.isKeptReference(member)) {
      return `static constexpr texelscope::Member<${member.type.span.text()}, &${handleNameOf(member)}> ${member.name.id}{};`;
    }
    const isKept = (other: Declaration): boolean => other.span === member.span && this.needs.declarations.has(other);
    return member.parent?.members?.some(isKept) ? undefined : '';
  }

  private expansionOf(declaration: Declaration): string {
    let text = declaration.span.text();
    for (const member of recordIn(declaration)?.members ?? []) {
      text = text.replace(member.span.text(), () => this.replacementOf(member) ?? this.expansionOf(member));
    }
    return text;
  }

  /** Takes the host's members out of a record. Those that one macro call makes are replaced together. */
  private memberEdits(record: RecordDeclaration | undefined): TextEdit[] {
    const groups = new Map<number, Declaration[]>();
    for (const member of record?.members ?? []) {
      const { start } = member.span.shown();
      groups.set(start, [...(groups.get(start) ?? []), member]);
    }
    return [...groups.values()].flatMap((members) => {
      if (members.every((member) => this.replacementOf(member) === undefined)) {
        return members.flatMap((member) => (member.span.editable() ? this.memberEdits(recordIn(member)) : []));
      }
      const at = members.at(-1)!.span.shown();
      const texts = new Set(members.map((member) => this.replacementOf(member) ?? this.expansionOf(member)));
      const text = this.cutter.markExpanded(at, [...texts].join(' '));
      return [replaceKeepingLines(this.needs.unit.files.get(at.file)!, at, text)];
    });
  }

  private emit(file: SourceFile | undefined): string {
    if (!file || this.emitted.has(file)) return '';
    this.emitted.add(file);
    const includes = activeIncludes(file).map(({ at, resolved = '' }): Piece => ({
      at,
      isWhole: true,
      cut: () => this.emit(this.needs.unit.files.get(resolved)),
    }));
    const pieces = [...this.pieces.filter(({ at }) => at.file === file.path), ...includes];
    let whole: Location | undefined;
    let text = '';
    for (const piece of pieces.sort((a, b) => a.at.start - b.at.start || b.at.end - a.at.end)) {
      if (whole && contains(whole, piece.at)) continue;
      if (piece.isWhole) whole = piece.at;
      text += piece.cut();
    }
    return text;
  }
}

export function cutDeviceCode(needs: Needs, positions: Positions): Pick<DeviceSource, 'text' | 'sites' | 'isCpp20'> {
  const code = new DeviceCode(needs, positions);
  return { ...withCpp20(code.text(), code.outsideNames), sites: code.sites.list };
}
