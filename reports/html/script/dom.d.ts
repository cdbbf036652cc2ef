// What browsers have, and the type library of Debian 12's TypeScript does not.

interface Element {
  role: string | null;
  checkVisibility(options?: { checkVisibilityCSS?: boolean }): boolean;
}
