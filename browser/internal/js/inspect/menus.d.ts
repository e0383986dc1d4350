// A site's own navigation.

interface MenuEntry { words: string; href: string; inMenu: boolean; inList: boolean }

interface Fovea {
  outline: () => Part<{ entries: MenuEntry[]; headings: string[]; controls: string[]; hasPassword: boolean; fitsPhones: boolean }>[];
  showEntry: (entry: MenuEntry) => Part<Box>[];
}
