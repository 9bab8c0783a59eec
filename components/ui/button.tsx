import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

const VARIANTS = {
  primary: "bg-ink text-surface hover:bg-soft",
  plain: "border border-line-strong bg-surface hover:bg-hover aria-pressed:border-accent aria-pressed:text-accent",
  ghost: "text-soft hover:bg-hover hover:text-ink",
};

interface Look {
  variant?: keyof typeof VARIANTS;
  small?: boolean;
}

const SHAPE = "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium disabled:opacity-50";

export function buttonStyle({ variant = "plain", small }: Look = {}): string {
  return clsx(SHAPE, VARIANTS[variant], "whitespace-nowrap", small ? "h-6.5 px-2 text-xs" : "h-8 px-3");
}

type ButtonProps = ComponentProps<"button"> & Look & { icon?: LucideIcon };

export function Button({ variant, small, icon: Icon, className, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={clsx(buttonStyle({ variant, small }), className)} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

type IconButtonProps = Omit<ComponentProps<"button">, "children"> & { icon: LucideIcon; label: string };

export function IconButton({ icon: Icon, label, className, ...rest }: IconButtonProps): ReactNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={clsx(SHAPE, VARIANTS.ghost, "size-7", className)}
      {...rest}
    >
      <Icon />
    </button>
  );
}
