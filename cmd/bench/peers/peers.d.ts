// What the scripts use of the peers, which are too large to install for a lint.

interface Viewport { width: number; height: number }
/** The argument that Go passes. */
interface PeerJob { task: string; url: string; chrome: string; viewport: Viewport; baseUrl: string; model: string; cache: boolean }

declare module 'magnitude-core' {
  export function startBrowserAgent(options: {
    url: string;
    telemetry: boolean;
    llm: { provider: 'openai-generic'; options: { baseUrl: string; model: string } };
    browser: { launchOptions: { executablePath: string; headless: boolean }; contextOptions: { viewport: Viewport } };
  }): Promise<{ act(task: string): Promise<void>; stop(): Promise<void> }>;
}

declare module 'playwright' {
  export interface Page { goto(url: string): Promise<unknown> }
  export const chromium: {
    launch(options: { executablePath: string }): Promise<{ newPage(options: { viewport: Viewport }): Promise<Page>; close(): Promise<void> }>;
  };
}

declare module '@midscene/web/playwright/agent' {
  export class PlaywrightAgent {
    constructor(page: import('playwright').Page, options: { cache?: { id: string } });
    aiAct(task: string): Promise<string | undefined>;
    destroy(): Promise<void>;
  }
}
