export function Logo({ className = "size-5" }: { className?: string }) {
  return <img src="/logo.svg" alt="" className={className} />;
}
