import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { NoticeLine } from './controls/notice';
import { Divider, viewersShare } from './divider';
import { Header } from './header';
import { panelState } from './host';
import { FetchesPane } from './inspect/fetches-pane';
import { SitesPane } from './inspect/sites-pane';
import { useListing } from './inspect/use-listing';
import { LaunchPane } from './launch/launch-pane';
import type { PanelState } from './messages';
import { Tabs } from './tabs';
import { pendingAnswers } from './use-answer';
import { OutputViewer } from './viewer/output-viewer';
import { TextureViewer } from './viewer/texture-viewer';

/** With this much room the launch has a column of its own. */
const wideQuery = matchMedia('(min-width: 1080px)');
const wide = signal(wideQuery.matches);
wideQuery.addEventListener('change', ({ matches }) => (wide.value = matches));

function Panel({ state }: { state: PanelState }): VNode {
  const { run, pinned, stale, notices } = state;
  const listing = useListing(run);
  const sites = <SitesPane run={run} pinned={pinned} />;
  const fetches = <FetchesPane run={run} listing={listing} />;
  const launch = <LaunchPane launch={state.launch} controls={state.controls} />;
  // Without code there are only the launch's data and state to see.
  const hasCode = state.controls?.runnable ?? run?.summary !== undefined;
  const hasColumn = wide.value && hasCode;
  // Until a run has worked, the launch is what there is to look at, or to put right.
  const hasResults = hasColumn || run?.summary !== undefined || !state.launch;
  return (
    <>
      <Header state={state} />
      <div class="notices" role="status">
        {notices.map((notice, i) => (
          <NoticeLine key={i} {...notice} />
        ))}
        {stale && <NoticeLine severity="info" text="What follows is from the last run that worked." />}
      </div>
      <main class={stale ? 'stale' : undefined} style={{ '--share': viewersShare.value }}>
        <div class="viewers">
          {run && <TextureViewer run={run} listing={listing} />}
          {run && <OutputViewer run={run} pinned={pinned} />}
        </div>
        <Divider />
        <Tabs
          panes={{ ...(hasResults && { Sites: sites, Fetches: fetches }), ...(!hasColumn && { Launch: launch }) }}
        />
        {hasColumn && <aside aria-label="Launch">{launch}</aside>}
      </main>
    </>
  );
}

/** Apart from `Panel`, so that answers coming and going do not render all of it again. */
function Activity({ busy }: { busy: boolean }): VNode {
  return <div class="activity" role="presentation" aria-busy={busy || pendingAnswers.value > 0} />;
}

export function App(): VNode | null {
  const state = panelState.value;
  if (!state) return null;
  return (
    <>
      <Panel state={state} />
      <Activity busy={state.busy} />
    </>
  );
}
