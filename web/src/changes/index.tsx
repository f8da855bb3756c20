export function ChangeCard({ id }: { id: string; inChat?: boolean }) {
  return <article aria-label={id} />;
}
