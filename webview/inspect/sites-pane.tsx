// Each fetch in the source, with its counts and what they mean.
import type { VNode } from 'preact';
import { counted } from '../../model/counted';
import { formatShare } from '../../model/numerals';
import { siteFindings } from '../../model/site-findings';
import type { Counts, RunSummary, SiteSummary } from '../../model/trace';
import { NoticeLine, SourceLink } from '../controls/notice';
import type { Run } from '../messages';
import { setPick } from '../selection';
import { useAnswer } from '../use-answer';
import { Swatch } from './swatch';

/** Edits move sites, so one is matched by its place in the order while their number stays, and else by its text. */
function counterpart(summary: RunSummary, index: number, pinned: RunSummary | undefined): SiteSummary | undefined {
  if (pinned?.sites.length === summary.sites.length) return pinned.sites[index];
  return pinned?.sites.find(({ text }) => text === summary.sites[index]!.text);
}

function Share({ now, before, counter }: { now: Counts; before?: Counts; counter: keyof Counts }): VNode {
  const share = formatShare(now[counter], now.fetches);
  const earlier = before && formatShare(before[counter], before.fetches);
  return (
    <b>
      {earlier !== undefined && earlier !== share && <span title="In the pinned run">{earlier} → </span>}
      {share}
    </b>
  );
}

function SiteCounts({ site, index, before }: { site: SiteSummary; index: number; before?: SiteSummary }): VNode {
  const list = (outOfRangeOnly: boolean): void => setPick({ kind: 'site', site: index, outOfRangeOnly });
  return (
    <div class="counts">
      <button type="button" class="link" title="List them" onClick={() => list(false)}>
        {counted(site.fetches, 'fetch', 'fetches')}
      </button>
      <span>
        <Share now={site} before={before} counter="onCentres" /> on centres
      </span>
      <button type="button" class="link" title="List them" disabled={site.outOfRange === 0} onClick={() => list(true)}>
        <Share now={site} before={before} counter="outOfRange" /> out of range
      </button>
    </div>
  );
}

export function SitesPane({ run, pinned }: { run: Run | undefined; pinned: Run | undefined }): VNode {
  const summary = run?.summary;
  const accuracy = useAnswer(summary && run.id, 'accuracy', []);
  if (!summary) return <p class="empty">Counts and findings appear here once the kernel has run.</p>;
  return (
    <ul class="sites">
      {summary.sites.map((site, index) => (
        <li key={index}>
          <div class="call">
            <Swatch site={index} />
            <code title={site.text}>{site.text}</code>
            <SourceLink at={site} />
          </div>
          {site.fetches > 0 && (
            <SiteCounts site={site} index={index} before={counterpart(summary, index, pinned?.summary)} />
          )}
          {siteFindings(site, run.launch.textures, accuracy.pending ? undefined : accuracy.value?.[index]).map(
            (finding) => (
              <NoticeLine key={finding.text} {...finding} />
            ),
          )}
        </li>
      ))}
      {summary.printed && (
        <li>
          <h3>Printed by the kernel</h3>
          <pre>{summary.printed}</pre>
        </li>
      )}
    </ul>
  );
}
