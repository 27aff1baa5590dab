import { type BlockType, type Format, isBlockType, type PlainType } from '../format';
import { alphaRamp, decodeColours, decodeExplicitAlpha, decodeRamp, signedRamp, unsignedRamp } from './bc1-to-bc5';
import { decodeBc6h } from './bc6h';
import { decodeBc7 } from './bc7';

/** The channels that the filter sees: those of a plain format, or what a block decodes to. */
export interface DecodedFormat {
  readonly type: PlainType;
  readonly channels: number;
}

const decodedFormats: Record<BlockType, DecodedFormat> = {
  bc1: { type: 'u8', channels: 4 },
  bc2: { type: 'u8', channels: 4 },
  bc3: { type: 'u8', channels: 4 },
  bc4: { type: 'u16', channels: 1 },
  bc4s: { type: 's16', channels: 1 },
  bc5: { type: 'u16', channels: 2 },
  bc5s: { type: 's16', channels: 2 },
  bc6h: { type: 'f16', channels: 3 },
  bc6hs: { type: 'f16', channels: 3 },
  bc7: { type: 'u8', channels: 4 },
};

export function decodedFormat({ type, channels }: Format): DecodedFormat {
  return isBlockType(type) ? decodedFormats[type] : { type, channels };
}

/** Fills `texels` with the block's 16 texels, row by row, in four slots each; spare slots keep what they held. */
export function decodeBlock(type: BlockType, block: Uint8Array, texels: Int32Array): void {
  switch (type) {
    case 'bc1':
      return decodeColours(block, texels, true);
    case 'bc2':
      decodeColours(block.subarray(8), texels, false);
      return decodeExplicitAlpha(block, texels);
    case 'bc3':
      decodeColours(block.subarray(8), texels, false);
      return decodeRamp(block, texels, 3, alphaRamp);
    case 'bc4':
    case 'bc4s':
    case 'bc5':
    case 'bc5s':
      for (let channel = 0; channel < decodedFormats[type].channels; channel++) {
        decodeRamp(block.subarray(8 * channel), texels, channel, type.endsWith('s') ? signedRamp : unsignedRamp);
      }
      return;
    case 'bc6h':
    case 'bc6hs':
      return decodeBc6h(block, texels, type === 'bc6hs');
    case 'bc7':
      return decodeBc7(block, texels);
  }
}
