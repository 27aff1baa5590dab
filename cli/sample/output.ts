// A run as JSON and as text.
import { counted } from '../../model/counted';
import {
  type Launch,
  type LaunchTexture,
  type NamedValue,
  type Origin,
  originOf,
  type Value,
} from '../../model/launch';
import { formatShare, formatValue, formatValues } from '../../model/numerals';
import { siteFindings } from '../../model/site-findings';
import type { RunSummary, SiteAccuracy } from '../../model/trace';
import type { Verdict } from '../../native/capture/verdict';
import { summarizeTexture } from '../../native/capture/wording';
import { shownPath } from '../check-formats/report';

export interface Outcome {
  readonly kernel: string;
  readonly launch: Launch;
  readonly summary: RunSummary;
  readonly accuracy: readonly SiteAccuracy[];
  readonly notes: readonly string[];
  readonly replay?: Verdict;
}

const longestValue = 60;

export function asJson({ kernel, launch, summary, accuracy, notes, replay }: Outcome): string {
  const { id: _, ...run } = summary;
  const sites = summary.sites.map((site, index) => ({
    ...site,
    findings: siteFindings(site, launch.textures, accuracy[index]),
  }));
  const content = { ...run, kernel, instantiation: summary.kernel, sites, notes, replay, launch };
  const shown = (key: string, value: unknown): unknown => {
    if (value instanceof Uint8Array) return Buffer.from(value).toString('base64');
    return (key === 'file' || key === 'path') && typeof value === 'string' ? shownPath(value) : value;
  };
  return JSON.stringify(
    content,
    function (this: Record<string, unknown>, key) {
      return shown(key, this[key]);
    },
    2,
  );
}

function describeValue(value: Value): string {
  switch (value.kind) {
    case 'scalar':
      return formatValue(value.value, value.type === 'f32' ? 7 : undefined);
    case 'vector':
      return formatValues(value.values, 7);
    case 'struct':
      return `{${value.fields.map((field) => `${field.name} ${describeValue(field.value)}`).join(', ')}}`;
    case 'array':
      return `[${value.items.slice(0, longestValue).map(describeValue).join(', ')}]`;
    case 'bytes':
      return counted(value.bytes.length, 'byte');
    default:
      return `${value.kind} ${value.name}`;
  }
}

/** Parts of a texture that the host code seldom gives, and that seldom matter. */
const minorParts = /^(data|levels|sampler\.(?!filter|read|normalizedCoords|address\.[01]))/;
const mostPartsNamed = 4;

/** Where the value at `path` came from; where its parts differ, which of them are defaults. */
function describeOrigin(launch: Launch, path: string): string {
  const parts = Object.keys(launch.origins)
    .filter((key) => key.startsWith(`${path}.`))
    .map((key) => key.slice(path.length + 1));
  const { default: defaults = [], ...others } = Object.groupBy(
    parts,
    (part) => originOf(launch, `${path}.${part}`).kind,
  );
  const kinds = Object.keys(others).sort().join(', ');
  if (!kinds) return parts.length > 0 ? 'default' : originOf(launch, path).kind;
  const guessed = defaults.filter((part) => !minorParts.test(part));
  const more = guessed.length > mostPartsNamed ? ', …' : '';
  return guessed.length > 0 ? `${kinds}; default ${guessed.slice(0, mostPartsNamed).join(', ')}${more}` : kinds;
}

function describeData(data: LaunchTexture['data']): string {
  if (data.kind === 'pattern') return `, ${data.pattern}`;
  return data.kind === 'file' ? `, ${shownPath(data.path)}` : '';
}

function describeLaunch(launch: Launch): string[] {
  const line = (path: string, name: string, text: string): string =>
    `  ${name.padEnd(18)} ${text}  (${describeOrigin(launch, path)})`;
  const values = (group: string, all: readonly NamedValue[]): string[] =>
    all.flatMap(({ name, value }) => {
      if ('name' in value || (value.kind === 'array' && value.items.length === 0)) return [];
      const text = describeValue(value);
      return line(`${group}.${name}`, name, text.length > longestValue ? `${text.slice(0, longestValue)}…` : text);
    });
  return [
    line('grid', 'grid', launch.grid.join('×')),
    line('block', 'block', launch.block.join('×')),
    ...(launch.sharedBytes > 0 ? [line('sharedBytes', 'shared memory', counted(launch.sharedBytes, 'byte'))] : []),
    ...values('arguments', launch.arguments),
    ...values('symbols', launch.symbols),
    ...launch.buffers.map(({ name, size, type, channels, data }) =>
      line(
        `buffers.${name}`,
        name,
        `${size.join('×')} buffer of ${type}${channels > 1 ? `×${channels}` : ''}${describeData(data)}`,
      ),
    ),
    ...launch.textures.map((texture) =>
      line(`textures.${texture.name}`, texture.name, summarizeTexture(texture) + describeData(texture.data)),
    ),
  ];
}

const howToSet = 'Values marked "default" are guesses. Change one with --set, as in --set arguments.NAME=VALUE.';

export function asFailedLaunch({ kernel, launch, notes }: Pick<Outcome, 'kernel' | 'launch' | 'notes'>): string {
  return [`The launch of ${kernel}:`, ...describeLaunch(launch), '', ...notes, ...hintsAbout(launch)].join('\n');
}

function hintsAbout({ origins }: Launch): string[] {
  const isGuess = ([path, { kind }]: [string, Origin]): boolean =>
    kind === 'default' && /^(arguments|symbols)/.test(path);
  return Object.entries(origins).some(isGuess) ? [howToSet] : [];
}

export function asText({ launch, summary, accuracy, notes, replay }: Outcome): string {
  const sites = summary.sites.flatMap((site, index) => {
    const { fetches, onCentres, outOfRange } = site;
    const shares = `${formatShare(onCentres, fetches)} on centres, ${formatShare(outOfRange, fetches)} out of range`;
    return [
      '',
      `${shownPath(site.file)}:${site.line}:${site.column}: ${site.text}`,
      ...(fetches > 0 ? [`  ${counted(fetches, 'fetch', 'fetches')}, ${shares}`] : []),
      ...siteFindings(site, launch.textures, accuracy[index]).map(({ severity, text }) => `  ${severity}: ${text}`),
    ];
  });
  const printed = summary.printed ? ['The kernel printed:', summary.printed.trimEnd()] : [];
  const isIdle = summary.sites.every(({ fetches }) => fetches === 0);
  const closing = [...printed, ...notes, ...(isIdle ? hintsAbout(launch) : []), ...(replay ? [replay.text] : [])];
  return [
    `${summary.kernel} ran on the ${summary.backend.toUpperCase()} (${summary.device}): ${counted(summary.fetches, 'fetch', 'fetches')}.`,
    '',
    ...describeLaunch(launch),
    ...sites,
    ...(closing.length > 0 ? ['', ...closing] : []),
  ].join('\n');
}
