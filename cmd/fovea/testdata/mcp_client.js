// Works a form through an MCP server: node mcp_client.js URL FOLDER COMMAND ARGS...
const assert = require('node:assert/strict');
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');
const { CallToolResultSchema, ElicitRequestSchema } = require('@modelcontextprotocol/sdk/types.js');

/** @param {string[]} argv */
async function main([url, cwd, command, ...args]) {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: { elicitation: {} } });
  /** @type {[string[], string[], unknown[]]} */
  const [questions, faults, progress] = [[], [], []];
  client.onerror = error => faults.push(error.message);
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    questions.push(params.message);
    return { action: 'accept', content: {} };
  });
  await client.connect(new StdioClientTransport({ command, args, cwd, env: /** @type {Record<string, string>} */ (process.env) }));
  /** @param {string} name @param {Record<string, unknown>} [given] @param {Parameters<typeof client.callTool>[2]} [options] */
  const call = async (name, given, options) => {
    const result = CallToolResultSchema.parse(await client.callTool({ name, arguments: given }, undefined, options));
    const [first, last] = [result.content[0], result.content.at(-1)];
    assert.ok(!result.isError, first.type === 'text' ? first.text : first.type);
    assert.equal(last?.type === 'image' && Buffer.from(last.data, 'base64').toString('hex', 0, 2), 'ffd8');
    return result;
  };
  try {
    const tools = Object.fromEntries((await client.listTools()).tools.map(tool => [tool.name, tool]));
    assert.deepEqual(tools.goto.inputSchema.required, ['url']);
    assert.ok(tools.click.annotations?.destructiveHint && tools.look.annotations?.readOnlyHint && !tools.upload);

    await call('look');
    await call('goto', { url });
    await call('type', { x: 100, y: 20, text: 'Ada' });
    await call('click', { x: 100, y: 120, effect: 'irreversible' });
    assert.match(questions.join(), /click 100,120/);

    const { content: [ending] } = await call('run_task', { task: 'say what you did' }, { onprogress: note => progress.push(note) });
    assert.equal(ending.type === 'text' && JSON.parse(ending.text).answer, 'Ordered.');
    assert.ok(progress.length > 0);
    // The SDK handles a result before a notification that came in the same read, and then disowns that.
    assert.deepEqual(faults.filter(fault => !fault.includes('progress notification for an unknown token')), []);
  } finally {
    await client.close();
  }
}

main(process.argv.slice(2));
