import { addressModeChanged } from './address-mode-changed';
import { addressModeIgnored } from './address-mode-ignored';
import { addressModeUnset } from './address-mode-unset';
import { bcMipExtent } from './bc-mip-extent';
import { bcView } from './bc-view';
import { channelFormat } from './channel-format';
import { coordinateSpace } from './coordinate-space';
import { descriptorChangedAfterCreate } from './descriptor-changed-after-create';
import { fetchResourceMismatch } from './fetch-resource-mismatch';
import { fetchTypeMismatch } from './fetch-type-mismatch';
import { filterIgnored } from './filter-ignored';
import { filteredValueTruncated } from './filtered-value-truncated';
import { handleMisuse } from './handle-misuse';
import { linearFilterInteger } from './linear-filter-integer';
import { mipmapClamp } from './mipmap-clamp';
import { missingHalfTexel } from './missing-half-texel';
import { needlessFiltering } from './needless-filtering';
import { normalizedReadFormat } from './normalized-read-format';
import { resourceAlignment } from './resource-alignment';
import { resourceDescriptorMismatch } from './resource-descriptor-mismatch';
import { sizeUnits } from './size-units';
import { surfaceByteOffset } from './surface-byte-offset';
import { surfaceFlag } from './surface-flag';
import { textureLeak } from './texture-leak';
import { uninitializedDescriptor } from './uninitialized-descriptor';
import { useAfterDestroy } from './use-after-destroy';
import { writeWhileSampling } from './write-while-sampling';
import type { Rule } from './rule';

export const rules: readonly Rule[] = [
  linearFilterInteger,
  fetchTypeMismatch,
  normalizedReadFormat,
  channelFormat,
  filteredValueTruncated,
  fetchResourceMismatch,
  missingHalfTexel,
  coordinateSpace,
  addressModeIgnored,
  addressModeUnset,
  addressModeChanged,
  filterIgnored,
  needlessFiltering,
  uninitializedDescriptor,
  resourceDescriptorMismatch,
  descriptorChangedAfterCreate,
  sizeUnits,
  resourceAlignment,
  mipmapClamp,
  bcView,
  bcMipExtent,
  surfaceByteOffset,
  surfaceFlag,
  textureLeak,
  useAfterDestroy,
  writeWhileSampling,
  handleMisuse,
];

export const ruleIds: readonly string[] = ['texture-reference', 'not-analysed', ...rules.map(({ id }) => id)];
