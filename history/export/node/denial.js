// What browser/internal/traffic reads in the body of an answer, for a spec. Both are tested on its testdata/denials.json.
/* exported denialIn */

// It is 1 if an answer plainly says no, 2 if it tells of a fault or was taken in part, and otherwise 0.
/** @param {string} answer @param {string} sent @param {string} address */
function denialIn(answer, sent, address) {
  const [flags, states, errors, messages, wrappers, batches, ids] = ['ok success succeeded successful issuccess saved', 'status result type event code statuscode',
    'error errors err usererrors errormessage errorcode validationerrors', 'message messages msg reason detail details description',
    'data result payload response body d', 'responses results', 'id uuid'].map((keys) => keys.split(' '));
  const envelope = [flags, states, errors, messages, wrappers, batches, ids, 'jsonrpc extensions headers meta timestamp requestid traceid ref field typename'.split(' ')].flat();
  const DEEPEST = 4;
  /** @type {(text: string) => JSONValue} */
  const parsed = (text) => {
    try {
      return JSON.parse(text);
    } catch {
      return null;
    }
  };
  /** @type {(value: JSONValue | undefined) => [string, JSONValue][]} */
  const fieldsOf = (value) => (value && typeof value === 'object' ? Object.entries(value).map(([key, part]) => [key.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''), part]) : []);
  /** @type {(value: JSONValue | undefined) => string} */
  const textOf = (value) => (typeof value === 'string' ? value : JSON.stringify(value ?? null));
  /** @type {(value: JSONValue | undefined) => boolean} */
  const isFilled = (value) => !['', 'null', 'false', '0', '[]', '{}', 'none'].includes(textOf(value).toLowerCase().replace(/\s/g, ''));
  /** @type {(value: JSONValue) => [string, JSONValue][]} */
  const allFieldsOf = (value) => fieldsOf(value).flatMap((field) => [field, ...allFieldsOf(field[1])]);
  const own = allFieldsOf(parsed(sent) ?? Object.fromEntries(new URLSearchParams(sent)));
  const isGraphQL = address.includes('graphql') || own.some(([key, value]) => key === 'operationname' || (key === 'query' && textOf(value).includes('{')));
  /** @type {(denials: number[]) => number} */
  const ofAll = (denials) => (new Set(denials).size > 1 ? 2 : denials[0] ?? 0);

  /** @type {(value: JSONValue, depth: number) => number} */
  const read = (value, depth) => {
    if (depth > DEEPEST) return 0;
    if (Array.isArray(value)) return ofAll(value.map((part) => read(part, depth + 1)));
    // What the page has sent itself is no verdict.
    const all = fieldsOf(value), fields = new Map(all.filter(([key, part]) => key === 'id' || !own.some(([name, given]) => name === key && textOf(given) === textOf(part))));
    /** @type {(keys: string[], holds: RegExp | ((part: JSONValue) => boolean)) => boolean} */
    const has = (keys, holds) => [...fields].some(([key, part]) => keys.includes(key) && (holds instanceof RegExp ? holds.test(textOf(part)) : holds(part)));
    const results = isGraphQL && depth <= 1 && !fields.has('payload') ? fieldsOf(fields.get('data')).filter(([key]) => key !== 'typename') : [];
    if (results.length) return ofAll(results.map(([, result]) => (result === null ? Number(has(['errors'], isFilled)) : read(result, DEEPEST))));
    const [hasID, hasOthers] = [has(ids, isFilled), all.some(([key]) => !envelope.includes(key))];
    const saysYes = has(flags, /^true$/) || has(['status', 'result'], /^(ok|success)$/i);
    if (has(['ok'], /^(false|0)$/) || (has(flags, /^(false|0)$/) && !(hasID && hasOthers) && !saysYes)) return 1;
    if ((hasID && hasOthers) || (saysYes && !has(batches, isFilled))) return 0;
    const isError = (/** @type {JSONValue} */ error, parts = Array.isArray(error) ? [] : fieldsOf(error)) =>
      (parts.length ? !parts.some(([key, code]) => key === 'code' && textOf(code) === '0') && parts.some(([, part]) => isFilled(part)) : isFilled(error));
    const isErrorState = has(states, /(^|[_:.-])(err|error|fail|failed|failure)$|^(rejected|denied|invalid|forbidden|unauthorized|nok|ko|[45]\d\d)$/i);
    if (has(errors, isError) || (isErrorState && (has([...messages, ...errors], isFilled) || (!hasID && !hasOthers && depth < DEEPEST)))) return 1;
    const batch = batches.map((key) => fields.get(key)).find(Array.isArray);
    return batch ? read(batch, depth) : Math.max(...wrappers.map((key) => fields.get(key) ?? null).map((part) => (Array.isArray(part) ? 0 : read(part, depth + 1))));
  };
  const denial = /^"?(err|error|fail|failed|failure)("?$|[:!])/i.test(answer.trim()) ? 1 : read(parsed(answer), 0);
  return denial === 1 && /internal[ _]?(server[ _]?)?error|timed? ?out|-32603/i.test(answer) ? 2 : denial;
}
