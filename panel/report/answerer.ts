import type { Runner } from '../../native/runner-client';

/** All that a report needs of a runner. */
export type Answerer = Pick<Runner, 'ask'>;
