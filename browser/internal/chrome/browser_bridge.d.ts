// The module of chrome://net-internals that idle.js imports.
export class BrowserBridge {
  static getInstance(): BrowserBridge;
  sendCloseIdleSockets(): void;
  sendHSTSQuery(domain: string): Promise<unknown>;
}
