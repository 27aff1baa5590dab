// What `sample` is to run: a kernel of a source file, or a capture with its kernel's current source.
import { statSync } from 'node:fs';
import path from 'node:path';
import { patternNames } from '../../model/data/patterns';
import type { DeviceSource, Launch } from '../../model/launch';
import { findKernelSources } from '../../native/capture/kernel-source';
import { type Capture, openCapture } from '../../native/capture/reader';
import { parseSignature } from '../../native/capture/signature';
import { describeObjects } from '../../native/capture/wording';
import { planReplay } from '../../panel/capture-subject';
import { withDataFile, withOverrides } from '../../panel/settings';
import { Engine } from '../../server/engine';
import { planSample } from '../../server/kernel';
import { loadLaunch } from '../../server/kernel/launch-file';
import type { Overrides } from '../../server/kernel/override-schema';
import { applyOverrides, staleOverrides } from '../../server/kernel/overrides';
import { openProject } from '../../server/project/load';
import { readSource } from '../../server/project/source-text';
import { shownPath } from '../check-formats/report';

export interface JobOptions {
  readonly kernel?: string;
  readonly source?: string;
  readonly set?: readonly string[];
}

export interface Job {
  readonly kernel: string;
  readonly source: DeviceSource;
  readonly launch: Launch;
  readonly notes: readonly string[];
  readonly capture?: Capture;
}

async function openEngine(file: string): Promise<Engine> {
  const { project, targets, skipped } = await openProject([file]);
  const reason = skipped.find((other) => other.file === file)?.reason;
  if (reason) throw new Error(`${shownPath(file)}: ${reason}`);
  if (!targets.includes(file)) throw new Error(`${shownPath(file)} is not a CUDA source file or a .texelcapture.`);
  return new Engine(project);
}

/** A value that is not JSON is a word, so that `filter=point` needs no quotes. */
function readSettings(settings: readonly string[]): Overrides {
  return Object.fromEntries(
    settings.map((setting) => {
      const [, key, value = ''] = /^([^=]+)=(.+)$/s.exec(setting) ?? [];
      if (!key) throw new Error(`--set takes PATH=VALUE, not "${setting}".`);
      try {
        return [key, JSON.parse(value)];
      } catch {
        return [key, value];
      }
    }),
  );
}

function requireKnown(launch: Launch, settings: Overrides): Overrides {
  const [unknown] = staleOverrides(launch, settings);
  if (unknown) throw new Error(`This launch has no setting "${unknown}" of that form; --format json lists them all.`);
  return settings;
}

/** `PATH.data=VALUE` names a pattern, or else a file, whose size the texture or buffer then takes. */
async function withSettings(saved: Overrides, launch: Launch, given: readonly string[] = []): Promise<Overrides> {
  let overrides = saved;
  for (const [key, value] of Object.entries(requireKnown(launch, readSettings(given)))) {
    if (!key.endsWith('.data') || typeof value !== 'string' || key.startsWith('arguments.')) {
      overrides = withOverrides(overrides, { [key]: value });
    } else if (patternNames.some((name) => name === value)) {
      overrides = withOverrides(overrides, { [key]: { kind: 'pattern', pattern: value } });
    } else if (statSync(value, { throwIfNoEntry: false })?.isFile()) {
      overrides = await withDataFile(overrides, launch, key, path.resolve(value));
    } else throw new Error(`${value} is neither a file nor one of the patterns: ${patternNames.join(', ')}.`);
  }
  return overrides;
}

async function sourceJob(file: string, options: JobOptions): Promise<Job> {
  const engine = await openEngine(file);
  const kernel = options.kernel?.replace(/\s*<.*/s, '');
  const asked = kernel === options.kernel ? undefined : options.kernel;
  let plan = planSample(engine, { file, kernel, instantiation: asked });
  const { instantiation, overrides } = loadLaunch(plan.kernel.at.file, plan.kernel.name);
  if (instantiation && !asked) plan = planSample(engine, { file, kernel, instantiation });
  const stale = staleOverrides(plan.launch, overrides).map((key) => `The saved setting "${key}" no longer applies.`);
  const all = await withSettings(overrides, plan.launch, options.set);
  const launch = applyOverrides(plan.launch, all, plan.linkedSizes);
  return { kernel: plan.kernel.name, source: plan.source, launch, notes: [...plan.notes, ...stale] };
}

async function sourceOf(capture: Capture, kernel: string): Promise<string> {
  const beside = await findKernelSources(capture, [path.dirname(capture.path)]);
  const files = beside.length > 0 ? beside : await findKernelSources(capture, [process.cwd()]);
  if (files.length === 1) return files[0]!;
  if (files.length > 1) {
    throw new Error(`Several files define ${kernel}. Choose with --source: ${files.map(shownPath).join(', ')}.`);
  }
  console.log(
    [`Launch ${capture.launch} of ${kernel}, on ${capture.device}:`, ...describeObjects(capture.objects)].join('\n'),
  );
  throw new Error(`The source of ${kernel} was not found here or beside the capture. To replay it, give --source.`);
}

async function captureJob(file: string, options: JobOptions): Promise<Job> {
  const capture = await openCapture(file);
  const kernel = options.kernel ?? parseSignature(capture.kernel).name;
  const sourceFile = options.source ? path.resolve(options.source) : await sourceOf(capture, kernel);
  const { source, launch: captured } = await planReplay(capture, {
    file: sourceFile,
    read: async () => readSource(sourceFile),
    plan: async (request) =>
      planSample(await openEngine(request.file), { ...request, kernel: options.kernel ?? request.kernel }),
  });
  const launch = applyOverrides(captured, await withSettings({}, captured, options.set));
  return { kernel, source, launch, notes: capture.notes, capture };
}

export function prepareJob(file: string, options: JobOptions): Promise<Job> {
  return (path.extname(file) === '.texelcapture' ? captureJob : sourceJob)(path.resolve(file), options);
}
