import { call } from './api.js';
import { $, ask, attempt, onSubmit, sentence } from './dom.js';
import { checkedLine } from './format.js';

// A provider's address is asked for only if it is not the same for everyone.
const providers = [
  { name: 'OpenAI', endpoint: 'https://api.openai.com/v1', isFixed: true },
  { name: 'Anthropic', endpoint: 'https://api.anthropic.com/v1', isFixed: true },
  { name: 'Google Gemini', endpoint: 'https://generativelanguage.googleapis.com/v1beta/openai', isFixed: true },
  { name: 'OpenRouter', endpoint: 'https://openrouter.ai/api/v1', isFixed: true },
  { name: 'Azure OpenAI', example: 'https://NAME.openai.azure.com/openai/v1', model: 'The name of your deployment' },
  { name: 'Amazon Bedrock', example: 'https://bedrock-runtime.REGION.amazonaws.com', model: 'The model’s ID at Bedrock' },
  { name: 'Ollama', endpoint: 'http://localhost:11434/v1' },
  { name: 'LM Studio', endpoint: 'http://localhost:1234/v1' },
  { name: 'Another OpenAI-compatible server', example: 'http://localhost:8000/v1' },
];

const keyHomes = {
  '': 'It is kept in your system’s keyring, and goes to this provider only. A local server may need none.',
  keyring: 'The key is in your system’s keyring. Leave this empty to keep it.',
  launch: 'No keyring could be used, so the key is kept for this launch only. You will be asked for it next time.',
  environment: 'The key comes from the environment. Leave this empty to keep it.',
};

const form = $('account-form');
const fields = form.elements;
/** @type {Account} */
let account;

function showKeyHome() {
  const home = fields.endpoint.value === account.endpoint ? account.keyHome : '';
  $('account-key').textContent = keyHomes[home];
  fields.key.placeholder = home ? '••••••••••••' : '';
}

/** @param {Pick<Account, 'endpoint' | 'model'>} chosen */
function showProvider({ endpoint, model }) {
  const provider = providers[fields.provider.selectedIndex];
  $('account-endpoint').hidden = Boolean(provider.isFixed);
  Object.assign(fields.endpoint, { value: endpoint, placeholder: provider.example ?? provider.endpoint });
  Object.assign(fields.model, { value: model, placeholder: provider.model ?? 'The name of a vision model' });
  fields.key.value = ''; // A key that was typed for one provider must not go to the next.
  showKeyHome();
}

function showAccount() {
  $('settings-title').textContent = account.ready ? 'Your model' : 'Connect a model';
  $('account-overruled').hidden = !account.isOverruled;
  $('account-next').textContent = account.ready ? 'Start a task' : 'Not now';
  $('account-forget').hidden = !['keyring', 'launch'].includes(account.keyHome);
  fields.provider.value = (providers.find(({ endpoint }) => endpoint === account.endpoint) ?? providers[providers.length - 1]).name;
  showProvider(account);
}

export async function loadAccount() {
  account = await call('account');
  return account;
}

export function showSettings() {
  $('account-checks').replaceChildren();
  showAccount();
}

fields.provider.append(...providers.map(({ name }) => new Option(name)));
fields.provider.onchange = () => {
  const { endpoint = '' } = providers[fields.provider.selectedIndex];
  showProvider({ endpoint, model: endpoint === account.endpoint ? account.model : '' });
};
fields.endpoint.oninput = showKeyHome;

/** @param {Calls['account/connect'][0]} request @returns {Promise<Calls['account/connect'][1] | undefined>} nothing if it is cancelled */
async function connect(request) {
  const cancelling = new AbortController();
  Object.assign($('account-cancel'), { hidden: false, onclick: () => cancelling.abort() });
  $('account-checks').replaceChildren(checkedLine({ text: 'Asking the model for one step…' }));
  try {
    return await call('account/connect', request, cancelling.signal);
  } catch (failure) {
    if (!cancelling.signal.aborted) throw failure;
    $('account-test').focus();
    return undefined;
  } finally {
    $('account-cancel').hidden = true;
    $('account-checks').replaceChildren();
  }
}

onSubmit(form, async ({ endpoint, model, key }) => {
  const tested = await connect({ endpoint, model, key });
  if (!tested) return;
  $('account-checks').append(...tested.checks.map(({ name, status, detail = 'not tried', cure }) =>
    checkedLine({ text: `${sentence(name)}: ${detail}`, status, note: cure })));
  if (!tested.adopted) return;
  account = tested;
  showAccount();
  if (tested.checks.some(({ status }) => status === 'failed')) throw new Error('this model is now in use, but tasks are likely to fail with it');
  $('account-next').focus();
});

$('account-forget').onclick = () => ask({
  title: 'Forget the key?',
  text: 'No later task or follow-up will use it.',
  yes: 'Forget',
  isDangerous: true,
  async accept() {
    account = await call('account/forget');
    showSettings();
  },
});

for (const choice of $('theme').querySelectorAll('input')) {
  choice.checked = choice.value === document.documentElement.dataset.theme;
  choice.onchange = attempt(() => {
    document.documentElement.dataset.theme = choice.value;
    return call('theme', { theme: choice.value });
  });
}
