import { smallestNormal } from '../numbers';

/** For each face, +x, -x, +y, -y, +z and -z: the axes that `u` and `v` run along, and in which direction. */
const faces = [
  { u: 2, uSign: -1, v: 1, vSign: -1 },
  { u: 2, uSign: 1, v: 1, vSign: -1 },
  { u: 0, uSign: 1, v: 2, vSign: 1 },
  { u: 0, uSign: 1, v: 2, vSign: -1 },
  { u: 0, uSign: 1, v: 1, vSign: -1 },
  { u: 0, uSign: -1, v: 1, vSign: -1 },
] as const;

/** NaN loses every comparison. */
function magnitude(value: number): number {
  return Number.isNaN(value) ? -1 : Math.abs(value);
}

/** The compiler scales a direction by a reciprocal before the texture unit sees it. */
function scaleToCube(x: number, y: number, z: number, scaled: Float32Array): Float32Array {
  const reciprocal = Math.fround(1 / Math.max(magnitude(x), magnitude(y), magnitude(z)));
  const scale = reciprocal < smallestNormal ? 0 : reciprocal;
  scaled[0] = Math.fround(x) * scale;
  scaled[1] = Math.fround(y) * scale;
  scaled[2] = Math.fround(z) * scale;
  return scaled;
}

function majorAxis(direction: Float32Array): number {
  const flat = magnitude(direction[1]!) >= magnitude(direction[0]!) ? 1 : 0;
  return magnitude(direction[2]!) >= magnitude(direction[flat]!) ? 2 : flat;
}

/** Finds the face of a cubemap that a direction points at, and the place on it. */
export class CubeProjection {
  face = 0;
  /** From 0 to 1. */
  u = 0;
  v = 0;
  private readonly direction = new Float32Array(3);
  private readonly next = new Float32Array(3);

  project(x: number, y: number, z: number): void {
    const direction = scaleToCube(x, y, z, this.direction);
    const major = majorAxis(direction);
    this.face = 2 * major + Number(direction[major]! < 0);
    const { u, uSign, v, vSign } = faces[this.face]!;
    this.u = (uSign * direction[u]! || 0) / 2 + 0.5;
    this.v = (vSign * direction[v]! || 0) / 2 + 0.5;
  }

  /** How far `u` and `v` move from the last projected direction to this one, measured round any edge between. */
  stepTo(x: number, y: number, z: number, step: number[]): void {
    const { u, uSign, v, vSign } = faces[this.face]!;
    const next = scaleToCube(x, y, z, this.next);
    const drop = 1 - next[this.face >> 1]! * (this.face & 1 ? -1 : 1);
    const crossed = majorAxis(next);
    next[crossed]! += Math.sign(next[crossed]!) * drop;
    step[0] = (uSign * (next[u]! - this.direction[u]!)) / 2;
    step[1] = (vSign * (next[v]! - this.direction[v]!)) / 2;
  }

  /** Projects the centre of a texel that may lie just over an edge of `face`, and so on its neighbour. */
  projectTexel(face: number, x: number, y: number, size: number): void {
    const { u, uSign, v, vSign } = faces[face]!;
    const { direction } = this;
    // Folded over the edge, the texel lies as far below the face's plane as it lay beyond the edge.
    const beyond = x < 0 || x >= size || y < 0 || y >= size;
    direction[face >> 1] = (face & 1 ? -1 : 1) * (beyond ? size - 1 : size);
    direction[u] = uSign * Math.max(-size, Math.min(2 * x + 1 - size, size));
    direction[v] = vSign * Math.max(-size, Math.min(2 * y + 1 - size, size));
    this.project(direction[0]!, direction[1]!, direction[2]!);
  }
}
