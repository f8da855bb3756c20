import { type ReactNode, useEffect, useRef } from "react";

interface HeadingProps {
  title: string;
  children: ReactNode;
}

export function Heading({ title, children }: HeadingProps) {
  const heading = useRef<HTMLHeadingElement>(null);
  // The button that ended the step before has gone, and the focus with it.
  useEffect(() => {
    if (document.activeElement === document.body) heading.current?.focus();
  }, []);
  return (
    <div className="space-y-1.5">
      <h2
        ref={heading}
        tabIndex={-1}
        className="font-semibold text-2xl tracking-tight outline-none"
      >
        {title}
      </h2>
      <p className="text-pretty text-base text-muted">{children}</p>
    </div>
  );
}
