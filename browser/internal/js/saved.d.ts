// What storage.js saves. A store's records are its keys and its values, as JSON.

interface SavedOrigin { origin: string; local: string[][]; session: string[][]; databases: SavedDatabase[] }
interface SavedDatabase { name: string; version: number; stores: SavedStore[] }
interface SavedStore { name: string; keyPath: string | string[] | null; autoIncrement: boolean; indexes: SavedIndex[]; records: string }
interface SavedIndex { name: string; keyPath: string | string[]; unique: boolean; multiEntry: boolean }
