import { type Rule, quote, useSite } from './rule';

const messages = {
  inHostMemory: (name) =>
    `The kernel faults: ${name} points to host memory, so the handles in it must be copied to the device first.`,
  setOnHost: (name) =>
    `Kernels never see this handle: ${name} lives on the device, so host code must set it with cudaMemcpyToSymbol.`,
  neverCreated: (name) =>
    `Reads no texture: ${name} holds no handle at the launch, while an object that the program creates is never read.`,
  wrongKind: (name) => `Mixes up textures and surfaces: ${name} was created as the other kind.`,
  notAHandle: (name) =>
    `Reads no texture: ${name} is a pointer or an array, not the handle that cudaCreateTextureObject returns.`,
  otherDevice: (name) =>
    `Reads another texture or none: ${name} was created on another device, and a handle is valid only on its own.`,
} satisfies Record<string, (name: string) => string>;

export const handleMisuse: Rule = {
  id: 'handle-misuse',
  *check({ incidents }) {
    for (const incident of incidents) {
      if (incident.kind !== 'badHandle') continue;
      const { at, problem, name, launch } = incident;
      yield {
        severity: 'error',
        at: useSite(at, launch),
        message: messages[problem](quote(name)),
        evidence: [
          [at, 'used here'],
          [launch?.span, 'launched here'],
        ],
      };
    }
  },
};
