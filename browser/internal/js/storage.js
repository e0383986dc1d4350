// Saves what an origin has stored, or with that as its argument puts it back before the page's own
// scripts run. A database is filled in its first upgrade, which the page's own request waits for.
async (/** @type {SavedOrigin | null} */ saved) => {
  /** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
  const resultOf = (request) => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(new Error(String(request.error)));
  });

  /** Keeps the dates and bytes that JSON would lose. @type {(this: Record<string, unknown>, key: string, value: unknown) => unknown} */
  function pack(key, value) {
    const whole = this[key];
    if (whole instanceof Date) return { foveaDate: whole.getTime() };
    if (whole instanceof ArrayBuffer) return { foveaBuffer: [...new Uint8Array(whole)] };
    return whole instanceof Uint8Array ? { foveaBytes: [...whole] } : value;
  }

  /** @type {(key: string, value: { foveaDate?: number, foveaBuffer?: number[], foveaBytes?: number[] } | null) => unknown} */
  const unpack = (_, value) => {
    if (value?.foveaDate !== undefined) return new Date(value.foveaDate);
    if (value?.foveaBuffer) return new Uint8Array(value.foveaBuffer).buffer;
    return value?.foveaBytes ? new Uint8Array(value.foveaBytes) : value;
  };

  /** @type {(store: IDBObjectStore) => Promise<SavedStore>} */
  const saveStore = async (store) => {
    const indexes = [...store.indexNames].map((name) => store.index(name)).map(({ name, keyPath, unique, multiEntry }) => ({ name, keyPath, unique, multiEntry }));
    const records = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
    return { name: store.name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, records: JSON.stringify(records, pack) };
  };

  /** @type {(info: IDBDatabaseInfo) => Promise<SavedDatabase>} */
  const saveDatabase = async ({ name = '' }) => {
    const database = await resultOf(indexedDB.open(name));
    const stores = await Promise.all([...database.objectStoreNames].map((store) => saveStore(database.transaction(store).objectStore(store))));
    database.close();
    return { name, version: database.version, stores };
  };

  /** @type {(database: IDBDatabase, store: SavedStore) => void} */
  const restoreStore = (database, { name, keyPath, autoIncrement, indexes, records }) => {
    const store = database.createObjectStore(name, { keyPath, autoIncrement });
    for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
    const [keys, values] = /** @type {[IDBValidKey[], unknown[]]} */ (JSON.parse(records, unpack));
    values.forEach((value, i) => store.put(value, keyPath === null ? keys[i] : undefined));
  };

  /** @type {(storage: Storage) => string[][]} */
  const itemsOf = (storage) => Array.from({ length: storage.length }, (_, i) => storage.key(i) ?? '').map((key) => [key, storage.getItem(key) ?? '']);

  if (!saved) {
    const databases = await Promise.all((await indexedDB.databases()).map(saveDatabase));
    return { origin, local: itemsOf(localStorage), session: itemsOf(sessionStorage), databases };
  }
  if (saved.origin !== origin || window !== top) return null;
  for (const [key, value] of saved.local) localStorage.setItem(key, value);
  for (const [key, value] of saved.session) sessionStorage.setItem(key, value);
  for (const { name, version, stores } of saved.databases) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => stores.forEach((store) => restoreStore(opening.result, store));
    opening.onsuccess = () => opening.result.close();
  }
  return null;
}
