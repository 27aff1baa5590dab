// The CPU's texture and surface objects, which answer a kernel's fetches from the model.
import type { Texture } from '../../model/texture';
import { fetchArguments } from '../../model/unit/fetch-arguments';
import { boundaryModes, surfaceOffset } from '../../model/unit/surface';
import { TextureUnit } from '../../model/unit/texture-unit';
import type { Entries } from '../device/structs';
import type { Handle, Storage } from '../executor';
import { RunFailure } from '../protocol';

interface Surface {
  readonly layout: Texture;
  readonly texels: Uint8Array;
}

const zeros = [0, 0, 0, 0];

export class Objects {
  private readonly objects = new Map<number, TextureUnit | Surface>();
  private readonly at = fetchArguments();
  private lastNumber = 0;

  store(stored: Texture, isSurface: boolean): Storage {
    const texels = isSurface ? new Uint8Array(stored.data[0]!) : stored.data[0]!;
    return {
      texture: (texture) => this.add(new TextureUnit(texture)),
      surface: () => this.add({ layout: stored, texels }),
      read: () => texels,
      free: () => undefined,
    };
  }

  answer(requests: Entries, count: number): void {
    let tag = 0;
    let object: TextureUnit | Surface | undefined;
    for (let i = 0; i < count; i++) {
      const request = requests.moveTo(i);
      if (request.tag !== tag) object = this.objects.get((tag = request.tag));
      const fetch = request.function;
      if (object instanceof TextureUnit) request.setRegisters(object.fetch(fetch, request.readArguments(this.at)));
      else if (object) this.accessSurface(object, request);
      else if (fetch.variant !== 'surfaceWrite') request.setRegisters(zeros);
    }
  }

  private add(object: TextureUnit | Surface): Handle {
    const number = ++this.lastNumber;
    this.objects.set(number, object);
    return { object: BigInt(number), free: () => this.objects.delete(number) };
  }

  private accessSurface({ layout, texels }: Surface, request: Entries): void {
    const { function: access, value } = request;
    const at = request.readArguments(this.at);
    const offset = surfaceOffset(layout, access, at, value.length, boundaryModes[at.component] ?? 'trap');
    if (offset === 'misaligned') {
      throw fault(
        `passed ${access.name} x = ${at.x}, which is no multiple of ${value.length}: x counts bytes, not texels`,
      );
    }
    if (offset === 'outOfRange')
      throw fault(`called ${access.name} outside the surface, at byte ${at.x} of row ${at.y}`);
    if (offset === 'ignored') return;
    if (access.variant === 'surfaceWrite') texels.set(value, offset);
    else value.set(texels.subarray(offset, offset + value.length));
  }
}

export function fault(what: string): RunFailure {
  return new RunFailure('fault', `The kernel ${what}.`);
}
