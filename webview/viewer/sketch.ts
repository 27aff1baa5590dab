import type { Rectangle } from '../../model/unit/texture-unit';
import { type Point, type Projection, type Size, toPixel } from './camera';
import { markColours } from './palette';

/** Draws marks in texel coordinates. Each has a dark halo, so that it shows on any image. */
export class Sketch {
  /** The theme's text colour and code font, for what is drawn beside the image. */
  readonly foreground: string;
  readonly fontFamily: string;

  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly projection: Projection,
    readonly view: Size,
    readonly visible: Rectangle | undefined,
  ) {
    ({ color: this.foreground, fontFamily: this.fontFamily } = getComputedStyle(context.canvas));
  }

  get zoom(): number {
    return this.projection.scaleX;
  }

  dots(points: Iterable<Point>, radius: number, colour: string): void {
    const path = new Path2D();
    for (const point of points) {
      const { x, y } = toPixel(this.projection, point);
      path.moveTo(x + radius, y);
      path.arc(x, y, radius, 0, 2 * Math.PI);
    }
    this.stroke(path, markColours.halo, Math.min(radius - 0.25, 2));
    this.context.fillStyle = colour;
    this.context.fill(path);
  }

  lines(pairs: Iterable<readonly [Point, Point]>, colour: string, lineWidth = 1): void {
    const path = new Path2D();
    for (const pair of pairs) {
      const [from, to] = pair.map((point) => toPixel(this.projection, point)) as [Point, Point];
      path.moveTo(from.x, from.y);
      path.lineTo(to.x, to.y);
    }
    this.stroke(path, colour, lineWidth);
  }

  /** Outlines a texel, larger than life where it would be too small to see. */
  frame(texel: Point, colour: string, lineWidth: number): void {
    const { x, y } = toPixel(this.projection, { x: texel.x + 0.5, y: texel.y + 0.5 });
    const width = Math.max(this.projection.scaleX, 7);
    const height = Math.max(this.projection.scaleY, 7);
    const path = new Path2D();
    path.rect(x - width / 2, y - height / 2, width, height);
    this.stroke(path, markColours.halo, lineWidth + 2);
    this.stroke(path, colour, lineWidth);
  }

  /** Centred on a point, and then moved down by `offset` pixels. */
  label(text: string, at: Point, offset: number, colour: string): void {
    const { context } = this;
    const { x, y } = toPixel(this.projection, at);
    context.font = `11px ${this.fontFamily}`;
    context.textAlign = 'center';
    context.textBaseline = 'middle';
    const width = context.measureText(text).width + 6;
    context.fillStyle = markColours.halo;
    context.beginPath();
    context.roundRect(x - width / 2, y + offset - 7, width, 13, 3);
    context.fill();
    context.fillStyle = colour;
    context.fillText(text, x, y + offset);
  }

  stroke(path: Path2D, colour: string, lineWidth: number): void {
    this.context.strokeStyle = colour;
    this.context.lineWidth = lineWidth;
    this.context.stroke(path);
  }
}
