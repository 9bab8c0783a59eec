export interface Caps {
  incidents: number;
  /** Incidents with no culprit, for one controller and kind. */
  templates: number;
  resourcesPerIncident: number;
  resources: number;
}

export const DEFAULT_CAPS: Caps = {
  incidents: 10_000,
  templates: 1000,
  resourcesPerIncident: 5000,
  resources: 100_000,
};

/** Past a cap, failures are still counted, in one incident for each cause. */
export const OVERFLOW_TEMPLATE = "(too many different messages to keep apart)";
