export function ConversationList() {
  return <div className="flex-1" />;
}
