import { useMutation } from "@tanstack/react-query";
import { useMatchRoute, useNavigate } from "@tanstack/react-router";
import { Ellipsis, Pencil, Trash2 } from "lucide-react";
import { type SubmitEvent, useState } from "react";
import { api, type Schemas, unwrap } from "@/api/client";
import { Button, IconButton } from "@/ui/button";
import { Confirm, Dialog, DialogActions } from "@/ui/dialog";
import { Field, Input } from "@/ui/field";
import { Menu, MenuItem } from "@/ui/menu";
import { byId, refreshConversations, titleOf, useChangeConversation } from "../queries";

type Conversation = Schemas["ConversationSummary"];

export function ConversationMenu({ conversation }: { conversation: Conversation }) {
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const close = () => setDialog(undefined);
  const trigger = <IconButton size="sm" icon={Ellipsis} label="Options" />;

  return (
    <>
      <Menu trigger={trigger} align="end">
        <MenuItem icon={Pencil} onClick={() => setDialog("rename")}>
          Rename
        </MenuItem>
        <MenuItem icon={Trash2} danger onClick={() => setDialog("delete")}>
          Delete
        </MenuItem>
      </Menu>
      <Dialog open={dialog === "rename"} onClose={close} title="Rename conversation">
        <RenameForm conversation={conversation} onDone={close} />
      </Dialog>
      <DeleteDialog conversation={conversation} open={dialog === "delete"} onClose={close} />
    </>
  );
}

function RenameForm({ conversation, onDone }: { conversation: Conversation; onDone: () => void }) {
  const [title, setTitle] = useState(conversation.title);
  const change = useChangeConversation(conversation.id);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    change.mutate({ title }, { onSuccess: onDone });
  }

  return (
    <form onSubmit={submit} className="space-y-4">
      <Field label="Title">
        <Input
          value={title}
          onChange={(event) => setTitle(event.target.value)}
          onFocus={(event) => event.target.select()}
        />
      </Field>
      <DialogActions>
        <Button type="submit" variant="primary" disabled={!title.trim()} busy={change.isPending}>
          Rename
        </Button>
      </DialogActions>
    </form>
  );
}

interface DeleteProps {
  conversation: Conversation;
  open: boolean;
  onClose: () => void;
}

function DeleteDialog({ conversation, open, onClose }: DeleteProps) {
  const { id } = conversation;
  const navigate = useNavigate();
  const matchRoute = useMatchRoute();
  const remove = useMutation({
    mutationFn: () => unwrap(api.DELETE("/conversations/{id}", byId(id))),
    async onSuccess() {
      if (matchRoute({ to: "/c/$id", params: { id } })) await navigate({ to: "/", replace: true });
      await refreshConversations();
    },
  });

  return (
    <Confirm
      open={open}
      onClose={onClose}
      title="Delete this conversation?"
      description={`“${titleOf(conversation)}” is deleted for good, and its waiting changes are cancelled. Changes that were applied stay applied.`}
      action="Delete"
      danger
      busy={remove.isPending}
      onConfirm={() => remove.mutate()}
    />
  );
}
