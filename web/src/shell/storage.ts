// The browser's storage may be full or switched off. The page then works without it.

export function recall(key: string): string | undefined {
  try {
    return localStorage.getItem(`gridloom.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: string): void {
  try {
    localStorage.setItem(`gridloom.${key}`, value);
  } catch {
    // Nothing depends on it.
  }
}
