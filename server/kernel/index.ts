// From a kernel in the user's source to what an executor needs to run it.
import type { Engine } from '../engine';
import { Names } from '../flow/names';
import type { TextEdit } from '../syntax/location';
import { cutDeviceCode } from './cut/device-code';
import { identifiersIn, Needs } from './cut/needs';
import { missingHeaders } from './cut/toolkit-headers';
import { Unit } from './cut/unit';
import { DeviceTypes } from './infer/device-types';
import { chooseInstantiation } from './infer/instantiation';
import { type InferredLaunch, inferLaunch } from './infer/launch';
import { Origins } from './infer/origins';
import { findKernel } from './kernels';
import type { SamplePlan, SampleRequest, WriteBackRequest } from './plan';
import { Positions } from './positions';
import { writeSampler } from './write-back';

export { listKernels } from './kernels';

function study(engine: Engine, request: SampleRequest): SamplePlan & InferredLaunch {
  const { sources } = engine;
  const names = new Names(sources);
  const { declaration, ...kernel } = findKernel(names, request.file, request.kernel);
  const unit = new Unit(names, request.file);
  const types = new DeviceTypes(declaration, unit);
  const launches = engine.facts([declaration.file]).launches.filter((launch) => launch.kernel === declaration);
  const instantiation = chooseInstantiation(declaration, launches, request.instantiation, types);

  const positions = new Positions(sources);
  const origins = new Origins(positions);
  const needs = new Needs(unit, declaration, identifiersIn(instantiation.text));
  const inferred = inferLaunch(declaration, instantiation, needs, types, origins);
  const origin = Object.values(origins.byPath).flatMap(({ at }) => at?.file ?? []);
  return {
    ...inferred,
    kernel,
    source: {
      ...cutDeviceCode(needs, positions),
      ...sources.flagsOf(unit.mainPath),
      kernel: instantiation.text,
      missingHeaders: missingHeaders(unit.outsideIncludes()),
    },
    instantiations: instantiation.choices,
    files: [...new Set([...unit.files.keys(), ...origin])],
    notes: [...origins.notes],
  };
}

/** Throws an error for the user where the request names no single kernel. */
export function planSample(engine: Engine, request: SampleRequest): SamplePlan {
  const { textureFacts: _, ...plan } = study(engine, request);
  return plan;
}

/** The edits that give a texture these sampler settings where the host code creates it. */
export function samplerEdits(engine: Engine, request: WriteBackRequest): TextEdit[] {
  const { kernel, launch, textureFacts } = study(engine, request);
  const fact = textureFacts.get(request.texture);
  const texture = launch.textures.find(({ name }) => name === request.texture);
  if (!fact || !texture) {
    throw new Error(`The code that creates ${request.texture} was not found, so there is nothing to edit.`);
  }
  const beside = [...textureFacts.values()].filter((other) => other !== fact);
  const change = { texture: fact, beside, present: texture.sampler, wanted: request.sampler };
  return writeSampler(engine.sources, engine.facts([kernel.at.file]), change);
}
