import { Toast } from "@base-ui/react/toast";
import { CircleAlert, CircleCheck, X } from "lucide-react";

const manager = Toast.createToastManager();

export const toast = {
  success: (text: string) => void manager.add({ title: text, type: "success" }),
  error: (text: string) => void manager.add({ title: text, type: "error", timeout: 10_000 }),
};

export function Toaster() {
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Portal>
        <Toast.Viewport className="fixed top-16 right-4 z-10 flex w-88 max-w-[calc(100vw-2rem)] flex-col gap-2 outline-none">
          <Toasts />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}

function Toasts() {
  return Toast.useToastManager().toasts.map((item) => (
    <Toast.Root key={item.id} toast={item} className="popup flex gap-2.5 p-3 data-limited:hidden">
      {item.type === "error" ? (
        <CircleAlert className="mt-0.5 text-failed" />
      ) : (
        <CircleCheck className="mt-0.5 text-applied" />
      )}
      <Toast.Title render={<p />} className="wrap-anywhere min-w-0 flex-1" />
      <Toast.Close
        aria-label="Dismiss"
        aria-hidden={false}
        className="-m-0.5 self-start rounded p-1 text-muted hover:text-ink"
      >
        <X />
      </Toast.Close>
    </Toast.Root>
  ));
}
