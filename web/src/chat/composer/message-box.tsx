import { type ClipboardEvent, type KeyboardEvent, useEffect } from "react";

const ID = "message-box";

/** There, the keyboard covers half of the screen, and has no Shift+Enter. */
const onTouchScreen = () => matchMedia("(pointer: coarse)").matches;

export function focusMessageBox() {
  if (!onTouchScreen()) document.getElementById(ID)?.focus();
}

interface MessageBoxProps {
  text: string;
  placeholder: string;
  onChange: (text: string) => void;
  onSubmit: () => void;
  onFiles: (files: FileList) => void;
}

export function MessageBox({ text, placeholder, onChange, onSubmit, onFiles }: MessageBoxProps) {
  useEffect(() => {
    // Taking the focus would close a menu that was opened while the page loaded.
    if (!document.querySelector("[aria-haspopup=menu][aria-expanded=true]")) focusMessageBox();
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    // Safari ends a composition before it sends the Enter that confirmed it, with this code.
    const composing = event.nativeEvent.isComposing || event.keyCode === 229;
    if (event.key !== "Enter" || event.shiftKey || composing || onTouchScreen()) return;
    event.preventDefault();
    onSubmit();
  }

  function onPaste(event: ClipboardEvent) {
    const { files, types } = event.clipboardData;
    // Office programs put a picture of the copied text beside the text itself.
    const isRichText = types.includes("text/html") && types.includes("text/plain");
    if (files.length === 0 || isRichText) return;
    event.preventDefault();
    onFiles(files);
  }

  return (
    <textarea
      id={ID}
      aria-label="Message"
      placeholder={placeholder}
      value={text}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={onKeyDown}
      onPaste={onPaste}
      className="field-sizing-content block max-h-[35dvh] min-h-12 w-full resize-none px-3.5 pt-3 pb-2 pointer-coarse:text-[1rem] text-base outline-none"
    />
  );
}
