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

/** Finds the face of a cubemap that a direction points at, and the place on it. */
export class CubeProjection {
  face = 0;
  /** From 0 to 1. */
  u = 0;
  v = 0;
  private scale = 1;
  private readonly direction = new Float32Array(3);

  private readonly gradients = [
    [0, 0, 0],
    [0, 0, 0],
  ];

  project(x: number, y: number, z: number): void {
    // The compiler scales the direction by a reciprocal before the texture unit sees it.
    const reciprocal = Math.fround(1 / Math.max(magnitude(x), magnitude(y), magnitude(z)));
    const { direction } = this;
    this.scale = reciprocal < smallestNormal ? 0 : reciprocal;
    direction[0] = x * this.scale;
    direction[1] = y * this.scale;
    direction[2] = z * this.scale;
    let major = magnitude(direction[1]) >= magnitude(direction[0]) ? 1 : 0;
    if (magnitude(direction[2]) >= magnitude(direction[major]!)) major = 2;
    this.face = 2 * major + Number(direction[major]! < 0);
    const { u, uSign, v, vSign } = faces[this.face]!;
    this.u = (uSign * direction[u]! || 0) / 2 + 0.5;
    this.v = (vSign * direction[v]! || 0) / 2 + 0.5;
  }

  /** How `u` and `v` change when the last projected direction changes by `gradient`. */
  projectGradient(gradient: readonly number[], slot: 0 | 1): readonly number[] {
    const onFace = this.gradients[slot]!;
    const { u, uSign, v, vSign } = faces[this.face]!;
    const outwards = gradient[this.face >> 1]! * (this.face & 1 ? -1 : 1);
    onFace[0] = (uSign * (gradient[u]! - this.direction[u]! * outwards) * this.scale) / 2;
    onFace[1] = (vSign * (gradient[v]! - this.direction[v]! * outwards) * this.scale) / 2;
    return onFace;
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
