/** The libraries whose code is inside `dist/inference.js`, and whose licences must go with it. */
export const BUNDLED_LIBRARIES = ["@xenova/transformers", "@huggingface/jinja"];
