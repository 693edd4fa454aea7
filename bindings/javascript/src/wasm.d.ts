/** The module. The build writes wasm.js, so that no bundler or server has a file to find. */
export const WASM_BASE64: string;
