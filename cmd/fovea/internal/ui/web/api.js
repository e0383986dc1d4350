// Every path lies below the launch's token, as this script's own does.
const root = new URL('..', import.meta.url);

/** @param {string} path */
export const address = (path) => new URL(path, root).href;

/** @param {string} name */
export const filePath = (name) => name.split('/').map(encodeURIComponent).join('/');

/** @param {string} path @param {BodyInit} body @param {AbortSignal} [signal] @returns {Promise<unknown>} */
export async function send(path, body, signal) {
  const response = await fetch(address(`api/${path}`), { method: 'POST', body, signal }).catch(() => {
    throw new Error('fovea cannot be reached; it may have stopped');
  });
  const answer = await response.json().catch(() => ({ error: 'this page is from an earlier launch; open the new address' }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @template {keyof Calls} Path @param {Path} path @param {Calls[Path][0]} [request] @param {AbortSignal} [signal] */
export const call = (path, request, signal) => /** @type {Promise<Calls[Path][1]>} */ (send(path, JSON.stringify(request ?? {}), signal));

// attach hands fovea a file for a page to be given, under a name by which a task or a gesture refers to it.
/** @param {File} file */
export const attach = (file, name = file.name) => send(`gestures/file?name=${encodeURIComponent(name)}`, file);
