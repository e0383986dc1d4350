// Every path lies below the launch's token, as this script's own does.
const root = new URL('..', import.meta.url);

export const address = (path) => new URL(path, root).href;

export const filePath = (name) => name.split('/').map(encodeURIComponent).join('/');

export async function send(path, body) {
  const response = await fetch(address(`api/${path}`), { method: 'POST', body }).catch(() => {
    throw new Error('fovea cannot be reached; it may have stopped');
  });
  const answer = await response.json().catch(() => ({ error: 'this page is from an earlier launch; open the new address' }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const call = (path, request = {}) => send(path, JSON.stringify(request));
