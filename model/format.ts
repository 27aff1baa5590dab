/** The type of one channel of an uncompressed texel. */
export const plainTypes = ['u8', 's8', 'u16', 's16', 'u32', 's32', 'f16', 'f32'] as const;
export type PlainType = (typeof plainTypes)[number];

/** Block-compressed formats; a trailing `s` marks the signed variant. */
export const blockTypes = ['bc1', 'bc2', 'bc3', 'bc4', 'bc4s', 'bc5', 'bc5s', 'bc6h', 'bc6hs', 'bc7'] as const;
export type BlockType = (typeof blockTypes)[number];

export type TexelType = PlainType | BlockType;
export type ChannelKind = 'unsigned' | 'signed' | 'float';

export const channelCounts = [1, 2, 4] as const;

export interface Format {
  readonly type: TexelType;
  readonly channels: (typeof channelCounts)[number];
}

/** Texels along each side of a compressed block. */
export const blockSide = 4;

export function isBlockType(type: TexelType): type is BlockType {
  return type.startsWith('bc');
}

export function kindOf(type: PlainType): ChannelKind {
  return type.startsWith('u') ? 'unsigned' : type.startsWith('s') ? 'signed' : 'float';
}

export function bitsOf(type: PlainType): number {
  return Number(type.slice(1));
}

/** Undefined where CUDA has no such channel, as for doubles. */
export function plainType(kind: ChannelKind, bits: number): PlainType | undefined {
  return plainTypes.find((type) => kindOf(type) === kind && bitsOf(type) === bits);
}

export function blockBytes(type: BlockType): 8 | 16 {
  return type === 'bc1' || type === 'bc4' || type === 'bc4s' ? 8 : 16;
}

/** Bytes of one texel, or of one block in a compressed format. */
export function elementBytes({ type, channels }: Format): number {
  return isBlockType(type) ? blockBytes(type) : (bitsOf(type) / 8) * channels;
}
