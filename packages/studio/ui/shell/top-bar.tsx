import { Moon, Sun } from 'lucide-react';
import { useLayoutEffect, useState, useSyncExternalStore, type ReactNode } from 'react';
import { Link } from 'wouter';

const THEME_STORAGE_KEY = 'spanloom-theme';
const DARK_MODE_QUERY = matchMedia('(prefers-color-scheme: dark)');

function subscribeToSystemTheme(listener: () => void): () => void {
  DARK_MODE_QUERY.addEventListener('change', listener);
  return () => DARK_MODE_QUERY.removeEventListener('change', listener);
}

function ThemeSwitch(): ReactNode {
  const [storedTheme, setStoredTheme] = useState(() => localStorage.getItem(THEME_STORAGE_KEY));
  useLayoutEffect(() => {
    if (storedTheme) document.documentElement.dataset['theme'] = storedTheme;
  }, [storedTheme]);
  const isSystemDark = useSyncExternalStore(subscribeToSystemTheme, () => DARK_MODE_QUERY.matches);
  const isDark = storedTheme ? storedTheme === 'dark' : isSystemDark;
  const nextTheme = isDark ? 'light' : 'dark';
  const label = `Use the ${nextTheme} theme`;
  const toggleTheme = (): void => {
    localStorage.setItem(THEME_STORAGE_KEY, nextTheme);
    setStoredTheme(nextTheme);
  };
  return (
    <button className="icon-button" aria-label={label} title={label} onClick={toggleTheme}>
      {isDark ? <Sun /> : <Moon />}
    </button>
  );
}

export function TopBar({ offline, children }: { offline?: boolean; children?: ReactNode }): ReactNode {
  return (
    <header className="top-bar">
      <Link href="/" className="brand">
        <img src="/logo.svg" alt="" />
        Spanloom <span>Studio</span>
      </Link>
      {children}
      <span className="spacer" />
      <span className="live" role="status" data-offline={offline || undefined}>
        {offline ? 'Studio is not responding' : 'Live'}
      </span>
      <ThemeSwitch />
    </header>
  );
}
