import type { VNode } from 'preact';
import { counted } from '../model/counted';
import { formatValue } from '../model/numerals';
import type { RunSummary } from '../model/trace';
import { Button } from './controls/button';
import { Select } from './controls/inputs';
import { progress, send } from './host';
import type { BackendChoice, Controls, PanelState } from './messages';

const backendNames: Record<BackendChoice, string> = { auto: 'Auto', gpu: 'GPU', cpu: 'CPU' };

function Executor({ summary }: { summary: RunSummary }): VNode {
  const { backend, device, compiler, fetches, milliseconds } = summary;
  const how = backend === 'gpu' ? 'ran on the GPU' : 'ran on the CPU, with a model of the texture unit';
  const [compile, execute] = [milliseconds.compile, milliseconds.execute].map((time) => formatValue(time, 2));
  return (
    <span class="executor">
      <span class="badge" title={`The kernel ${how}: ${device}`}>
        {backend === 'gpu' ? `GPU · ${device}` : 'CPU · modelled texture unit'}
      </span>
      <span class="muted" title={`Compiled by ${compiler} in ${compile} ms, and run with tracing in ${execute} ms`}>
        {counted(fetches, 'fetch', 'fetches')}
      </span>
    </span>
  );
}

function RunTools({ state, controls }: { state: PanelState; controls: Controls }): VNode {
  const { busy, run } = state;
  const pinned = state.pinned?.summary !== undefined;
  return (
    <>
      <span class="stop">{busy && <Button icon="stop" title="Stop" onClick={() => send({ kind: 'stop' })} />}</span>
      <Select
        label="Executor"
        value={controls.backend}
        options={['auto', 'gpu', 'cpu'] as const}
        describe={(backend) => backendNames[backend]}
        onChange={(backend) => send({ kind: 'setBackend', backend })}
      />
      <Button icon="play" primary title="Run the kernel" onClick={() => send({ kind: 'run' })}>
        Run
      </Button>
      <Button
        icon="live"
        title="Rerun on each edit of the source"
        pressed={controls.live}
        onClick={() => send({ kind: 'setLive', live: !controls.live })}
      >
        Live
      </Button>
      <Button
        icon="pin"
        title={pinned ? 'Let go of the pinned run' : 'Keep this run, to compare the next with it'}
        pressed={pinned}
        disabled={!pinned && !run?.summary}
        onClick={() => send({ kind: 'pin', pinned: !pinned })}
      >
        Pin
      </Button>
    </>
  );
}

export function Header({ state }: { state: PanelState }): VNode {
  const { kernel, run, controls, busy } = state;
  return (
    <header class="toolbar">
      <h1 title={kernel}>{kernel}</h1>
      {run?.summary ? (
        <Executor summary={run.summary} />
      ) : (
        <span class="executor muted">{busy ? 'Running…' : run?.capturedOutputs ? 'As captured' : 'Not run'}</span>
      )}
      {controls && (
        <span class="run-tools">
          {controls.runnable && <RunTools state={state} controls={controls} />}
          <Button
            icon="exportFile"
            title="Export an HTML report"
            disabled={!run}
            onClick={() => send({ kind: 'export', request: { format: 'html' } })}
          />
        </span>
      )}
      {progress.value !== undefined && <progress aria-label="Running" value={progress.value} />}
    </header>
  );
}
