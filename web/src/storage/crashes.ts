// A browser may end a tab that takes much memory. The page must not then put the same question again as it opens.

const KEY = "grundy.working";

export function noteWorking(isWorking: boolean): void {
  try {
    if (isWorking) localStorage.setItem(KEY, "1");
    else localStorage.removeItem(KEY);
  } catch {
    // Without storage, no question comes back either.
  }
}

/** Whether a page was left, or ended, in the middle of long work. Asking forgets it. */
export function takeUnfinished(): boolean {
  try {
    return localStorage.getItem(KEY) !== null;
  } catch {
    return false;
  } finally {
    noteWorking(false);
  }
}
