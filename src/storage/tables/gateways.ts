export interface GatewayTables {
  gateways: {
    id: string;
    name: string;
    radar: boolean;
    builtin: boolean;
    memorySize: number;
    /** Whether search learns from each user's use. */
    learn: boolean;
    createdAt: number;
  };
  /** `tools` is the JSON text that the Redis store keeps too. */
  toolMemories: { userId: string; gatewayId: string; tools: string };
  /** `vector` is little-endian 32-bit floats. */
  toolVectors: { model: string; textHash: string; vector: Buffer };
}
