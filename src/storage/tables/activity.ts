/** Like the audit log, these outlive the gateways that they name. */
export interface ActivityTables {
  /** What `/radar` spared its clients in the hour that starts then. It may be negative. */
  radarSavings: { hour: number; gatewayId: string; bytes: number };
  /** `query` is encrypted, and `digest` is a keyed hash of it. Who asked is not kept. */
  missedSearches: {
    gatewayId: string;
    digest: string;
    query: string;
    times: number;
    lastAt: number;
  };
}
