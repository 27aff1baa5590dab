// Draws tiles of values with WebGL2. Range, channels and overlays are uniforms, so changing them uploads nothing.
import type { Tile } from '../../model/trace';
import { type Projection, type Size, toPixel } from './camera';
import fragmentSource from './image.frag?raw';

export type Range = readonly [number, number];

/** In the order of the shader's constants. */
const modes = ['values', 'signed', 'reads'] as const;

/** `detail` covers a part of `overview` with finer values. */
export interface Layer {
  readonly mode: (typeof modes)[number];
  readonly overview?: Tile;
  readonly detail?: Tile;
  readonly range: Range;
}

export interface Picture {
  readonly image: Size;
  readonly projection: Projection;
  readonly layers: readonly Layer[];
  readonly channels: readonly boolean[];
  readonly heat: boolean;
  readonly unread: boolean;
}

const vertexSource = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }`;

export class Renderer {
  private readonly program: WebGLProgram;
  private readonly textures = new Map<Tile, WebGLTexture>();

  constructor(private readonly gl: WebGL2RenderingContext) {
    this.program = gl.createProgram();
    this.attach(gl.VERTEX_SHADER, vertexSource);
    this.attach(gl.FRAGMENT_SHADER, fragmentSource);
    gl.linkProgram(this.program);
    gl.useProgram(this.program);
    gl.enable(gl.BLEND);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  draw(picture: Picture, pixelRatio: number): void {
    const { gl } = this;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.disable(gl.SCISSOR_TEST);
    gl.clear(gl.COLOR_BUFFER_BIT);
    this.clipToImage(picture, pixelRatio);
    gl.uniform1f(this.uniform('viewHeight'), gl.drawingBufferHeight);
    gl.uniform1i(this.uniform('heat'), Number(picture.heat));
    gl.uniform1i(this.uniform('unread'), Number(picture.unread));
    gl.uniform4fv(
      this.uniform('shown'),
      [0, 1, 2, 3].map((channel) => Number(picture.channels[channel] ?? false)),
    );
    for (const { mode, overview, detail, range } of picture.layers) {
      gl.uniform1i(this.uniform('mode'), modes.indexOf(mode));
      gl.uniform2f(this.uniform('range'), ...range);
      // Reads are translucent, so a second tile would tint the same texels twice.
      for (const tile of mode === 'reads' ? [detail ?? overview] : [overview, detail]) {
        if (tile) this.drawTile(tile, picture.projection, pixelRatio);
      }
    }
    this.freeUnused(picture.layers.flatMap((layer) => [layer.overview, layer.detail]));
  }

  /** A thinned-out tile's last values reach past the edge of the image. */
  private clipToImage({ image, projection }: Picture, pixelRatio: number): void {
    const { gl } = this;
    const within = (pixels: number, limit: number): number =>
      Math.round(Math.min(Math.max(pixels * pixelRatio, 0), limit));
    const end = toPixel(projection, { x: image.width, y: image.height });
    const left = within(projection.left, gl.drawingBufferWidth);
    const bottom = within(end.y, gl.drawingBufferHeight);
    const height = bottom - within(projection.top, gl.drawingBufferHeight);
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(left, gl.drawingBufferHeight - bottom, within(end.x, gl.drawingBufferWidth) - left, height);
  }

  private drawTile(tile: Tile, projection: Projection, pixelRatio: number): void {
    const { gl } = this;
    const origin = toPixel(projection, tile);
    const scale = tile.step * pixelRatio;
    gl.bindTexture(gl.TEXTURE_2D, this.textures.get(tile) ?? this.upload(tile));
    gl.uniform2f(this.uniform('origin'), origin.x * pixelRatio, origin.y * pixelRatio);
    gl.uniform2f(this.uniform('cell'), projection.scaleX * scale, projection.scaleY * scale);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  private upload(tile: Tile): WebGLTexture {
    const { gl } = this;
    const channels = Math.min(tile.channels, 4);
    const stored = [gl.R32F, gl.RG32F, gl.RGB32F, gl.RGBA32F][channels - 1]!;
    const given = [gl.RED, gl.RG, gl.RGB, gl.RGBA][channels - 1]!;
    const kept = channels === tile.channels ? tile.values : tile.values.filter((_, i) => i % tile.channels < channels);
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.texImage2D(gl.TEXTURE_2D, 0, stored, tile.width, tile.height, 0, given, gl.FLOAT, new Float32Array(kept));
    this.textures.set(tile, texture);
    return texture;
  }

  private freeUnused(used: readonly (Tile | undefined)[]): void {
    for (const [tile, texture] of this.textures) {
      if (used.includes(tile)) continue;
      this.gl.deleteTexture(texture);
      this.textures.delete(tile);
    }
  }

  private attach(type: number, source: string): void {
    const shader = this.gl.createShader(type)!;
    this.gl.shaderSource(shader, source);
    this.gl.compileShader(shader);
    this.gl.attachShader(this.program, shader);
  }

  private uniform(name: string): WebGLUniformLocation | null {
    return this.gl.getUniformLocation(this.program, name);
  }
}
