/** The model's process answers each request once, in order. */
export type Request = { load: { folder: string; quantized: boolean } } | { embed: string };

export type Reply = { loaded: true } | { vector: Float32Array } | { failure: string };
