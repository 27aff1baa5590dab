import type { VNode } from 'preact';
import { tab, tabs } from './selection';

type Tab = (typeof tabs)[number];

/** Shows one of `panes` at a time. */
export function Tabs({ panes }: { panes: Partial<Record<Tab, VNode>> }): VNode {
  const names = tabs.filter((name) => panes[name]);
  const current = names.includes(tab.value) ? tab.value : names[0]!;
  // A pane that the user is working in stays open when others appear.
  const keepOpen = (): void => void (tab.value = current);
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const next = (names.indexOf(current) + step + names.length) % names.length;
    tab.value = names[next]!;
    ((event.currentTarget as Element).children[next] as HTMLElement).focus();
  };
  return (
    <section class="pane">
      <div role="tablist" onKeyDown={onKeyDown}>
        {names.map((name) => (
          <button
            key={name}
            type="button"
            role="tab"
            aria-selected={name === current}
            tabIndex={name === current ? 0 : -1}
            onClick={() => (tab.value = name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-label={current} onChange={keepOpen} onInput={keepOpen}>
        {panes[current]}
      </div>
    </section>
  );
}
