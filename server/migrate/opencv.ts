// OpenCV's headers had a binder of their own, `bindTexture(&reference, image)`, which much code built on OpenCV calls.
import type { Code } from './code';
import type { Holder } from './holders';
import { inHeader } from './legacy-api';
import { calleeOf } from './places';
import type { Draft } from './plan';
import { after, endOf, tokenOf } from './spelling';
import { calleesOf, type Use } from './uses';

const deviceHeaders = ['opencv2/core/cuda/', 'opencv2/gpu/device/'];

export function isOpenCvBind(code: Code, { role, call, argumentIndex }: Use): boolean {
  if (role !== 'argument' || argumentIndex !== 0 || call!.node.arguments.values.length !== 2) return false;
  const name = calleeOf(call!.node);
  if (name?.id !== 'bindTexture' || name.qualifiers.length > 0 || !tokenOf(code, name)) return false;
  const includes = [...code.included(call!.owner.file)].flatMap((file) => code.text(file).includeDirectives);
  return (
    calleesOf(code, call!).length === 0 &&
    includes.some(({ header }) => deviceHeaders.some((folder) => header.startsWith(folder)))
  );
}

/** `cudaSafeCall` throws as OpenCV's binder did. */
export function rewriteOpenCvBind(draft: Draft, holder: Holder, { call }: Use): void {
  draft.write(holder, tokenOf(draft.code, calleeOf(call!.node)!)!, `cudaSafeCall(${inHeader('bindImage')}`);
  draft.write(holder, after(endOf(call!.node.arguments.span)), ')', 'check');
  draft.sections.add('opencv');
}
