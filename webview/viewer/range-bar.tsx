import type { VNode } from 'preact';
import { clamp } from '../../model/numbers';
import { formatValue } from '../../model/numerals';
import type { PlaneStatistics } from '../../model/trace';
import { Button } from '../controls/button';
import { NumberInput } from '../controls/inputs';
import type { Range } from './renderer';

interface RangeBarProps {
  readonly statistics: PlaneStatistics | undefined;
  readonly range: Range;
  readonly automatic: boolean;
  /** It keeps its room, so that the images beside it stay in line. */
  readonly hidden: boolean;
  /** Undefined fits the range to the values. */
  readonly onChange: (range: Range | undefined) => void;
}

/** From the least to the greatest finite value of the channels shown. A flat image is set against 0 and 1. */
export function fittedRange(planes: readonly (PlaneStatistics | undefined)[], channels: readonly boolean[]): Range {
  const ranges = planes.flatMap((plane) => plane?.channelRanges.filter((_, channel) => channels[channel]) ?? []);
  const ends = ranges.flat().filter(Number.isFinite);
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  return low < high ? [low, high] : [Math.min(0, low), Math.max(1, high)];
}

/** Dragging in it moves the nearer end of the range. */
function Histogram({ statistics, range, onChange }: RangeBarProps & { statistics: PlaneStatistics }): VNode {
  const { histogram, min, max } = statistics;
  const bins = histogram.length;
  const tallest = Math.log1p(Math.max(1, ...histogram));
  const bars = histogram.map((count, bin) => (count ? `M${bin + 0.5} 1v${-Math.log1p(count) / tallest}` : ''));
  const [left, right] = max > min ? range.map((end) => clamp((end - min) / (max - min), 0, 1) * bins) : [0, bins];
  const drag = (event: PointerEvent): void => {
    if (event.buttons !== 1 || !(max > min)) return;
    const box = (event.currentTarget as Element).getBoundingClientRect();
    const value = min + clamp((event.clientX - box.left) / box.width, 0, 1) * (max - min);
    onChange(value - range[0] < range[1] - value ? [value, range[1]] : [range[0], value]);
  };
  const label = `Histogram from ${formatValue(min)} to ${formatValue(max)}`;
  return (
    <svg
      class="histogram"
      role="img"
      aria-label={label}
      viewBox={`-2 0 ${bins + 4} 1`}
      preserveAspectRatio="none"
      onPointerDown={drag}
      onPointerMove={drag}
    >
      <title>{label}</title>
      <rect x={left} width={Math.max(0, right! - left!)} height={1} />
      <path d={bars.join('')} />
    </svg>
  );
}

export function RangeBar(props: RangeBarProps): VNode {
  const { statistics, range, automatic, onChange } = props;
  const [low, high] = range;
  const change = (changed: Range): void => void (changed[0] !== changed[1] && onChange(changed));
  return (
    <div class="toolbar range" style={{ visibility: props.hidden ? 'hidden' : 'visible' }}>
      <NumberInput label="Black point" value={low} digits={4} onChange={(value) => change([value, high])} />
      {statistics ? (
        <Histogram {...props} statistics={statistics} onChange={(to) => change(to!)} />
      ) : (
        <span class="histogram" />
      )}
      <NumberInput label="White point" value={high} digits={4} onChange={(value) => change([low, value])} />
      <Button
        title="Fit the range to the values"
        pressed={automatic}
        onClick={() => onChange(automatic ? range : undefined)}
      >
        Auto
      </Button>
    </div>
  );
}
