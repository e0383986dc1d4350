// What the scripts use of the peers, which are too large to install for a lint.

interface Viewport { width: number; height: number }
/** The argument that Go passes. */
interface PeerJob { task: string; url: string; chrome: string; viewport: Viewport; baseUrl: string; model: string; cache: boolean }
/** What Go passes to Playwright's test runner, in the environment. */
interface SuiteJob { urls: string[]; copies: number; chrome: string; viewport: Viewport; out: string }

declare module 'magnitude-core' {
  export function startBrowserAgent(options: {
    url: string;
    telemetry: boolean;
    llm: { provider: 'openai-generic'; options: { baseUrl: string; model: string } };
    browser: { launchOptions: { executablePath: string; headless: boolean }; contextOptions: { viewport: Viewport } };
  }): Promise<{ act(task: string): Promise<void>; stop(): Promise<void> }>;
}

declare module 'playwright' {
  export interface Locator {
    click(): Promise<void>;
    check(): Promise<void>;
    fill(text: string): Promise<void>;
    selectOption(label: string): Promise<string[]>;
    waitFor(): Promise<void>;
  }
  export interface Page {
    goto(url: string): Promise<unknown>;
    getByLabel(text: string): Locator;
    getByPlaceholder(text: string): Locator;
    getByText(text: string): Locator;
    getByRole(role: string, options: { name: string; exact?: boolean }): Locator;
  }
  export const chromium: {
    launch(options: { executablePath: string }): Promise<{ newPage(options: { viewport: Viewport }): Promise<Page>; close(): Promise<void> }>;
  };
}

declare module 'playwright/test' {
  export function test(title: string, body: (fixtures: { page: import('playwright').Page }) => Promise<void>): void;
  export function expect(locator: import('playwright').Locator): { toBeVisible(): Promise<void> };
}

declare module '@midscene/web/playwright/agent' {
  export class PlaywrightAgent {
    constructor(page: import('playwright').Page, options: { cache?: { id: string } });
    aiAct(task: string): Promise<string | undefined>;
    destroy(): Promise<void>;
  }
}
