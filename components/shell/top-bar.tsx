"use client";

import { Search } from "lucide-react";
import { usePathname, useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { Link } from "@/components/ui/link";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { CommandPalette } from "./command-palette";
import { ConnectionState } from "./connection-state";
import { focusRow, useRowFocusAfterBack } from "./row-focus";
import { SECTIONS } from "./sections";
import { SettingsMenu } from "./settings-menu";

function Logo(): ReactNode {
  return (
    <svg aria-hidden="true" viewBox="0 0 32 32" className="size-5.5">
      <rect width="32" height="32" rx="8" className="fill-ink" />
      <path
        d="M10 22h8.5a5.5 5.5 0 0 0 0-11H9m4-4-4 4 4 4"
        strokeWidth="2.6"
        strokeLinecap="round"
        strokeLinejoin="round"
        className="fill-none stroke-surface"
      />
      <circle cx="10" cy="22" r="2.8" className="fill-failure" />
    </svg>
  );
}

export function TopBar(): ReactNode {
  const router = useRouter();
  const segment = usePathname().split("/")[1] ?? "";
  const [paletteOpen, setPaletteOpen] = useState(false);
  useRowFocusAfterBack();
  useShortcuts({
    "mod+k": () => setPaletteOpen(!paletteOpen),
    "?": () => setPaletteOpen(true),
    j: () => focusRow(1),
    k: () => focusRow(-1),
    ...Object.fromEntries(SECTIONS.map(({ key, href }) => [`g ${key}`, () => router.push(href)])),
  });

  return (
    <header className="top-0 z-30 border-b bg-surface md:sticky">
      <a href="#content" className="card absolute -top-12 left-2 z-10 px-3 py-1.5 focus:top-2">
        Skip to content
      </a>
      <div className="mx-auto flex max-w-360 flex-wrap items-center gap-x-5 px-4 sm:px-6">
        <Link href="/" className="flex h-12 items-center gap-2 text-base font-semibold tracking-tight">
          <Logo />
          <span className="max-lg:sr-only">Retrace</span>
        </Link>
        <nav
          aria-label="Sections"
          className="flex gap-x-2 overflow-x-auto max-md:order-last max-md:w-full max-md:justify-between md:gap-x-3.5 xl:gap-x-5"
        >
          {SECTIONS.map(({ label, href, includes, shrinks }) => (
            <Link
              key={href}
              href={href}
              aria-current={href === `/${segment}` || includes?.includes(segment) ? "page" : undefined}
              data-shrinks={shrinks}
              className="flex h-9 items-center border-y-2 border-transparent font-medium text-muted -outline-offset-2 hover:text-ink aria-[current]:border-b-ink aria-[current]:text-ink max-sm:text-xs md:h-12 max-lg:data-shrinks:hidden"
            >
              {label}
            </Link>
          ))}
        </nav>
        <div className="ml-auto flex items-center gap-1 sm:gap-2">
          <ConnectionState />
          <Button small aria-label="Jump to anything" icon={Search} onClick={() => setPaletteOpen(true)}>
            <span className="flex items-center gap-6 font-normal text-muted max-xl:hidden">
              Jump to
              <Kbd>?</Kbd>
            </span>
          </Button>
          {SECTIONS.filter(({ shrinks }) => shrinks).map(({ label, href, icon: Icon }) => (
            <Link
              key={href}
              href={href}
              aria-label={label}
              className="grid size-7 place-items-center text-soft lg:hidden"
            >
              <Icon />
            </Link>
          ))}
          <SettingsMenu />
        </div>
      </div>
      {paletteOpen && <CommandPalette onClose={() => setPaletteOpen(false)} />}
    </header>
  );
}
