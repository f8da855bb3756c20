import { codePoint, splitAtHidden } from "./hidden-characters";

/** Text from a model or a source, with every hidden character replaced by its code point. */
export function Visible({ text }: { text: string }) {
  return splitAtHidden(text).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <span
        key={index}
        title="An invisible or direction-changing character"
        className="mx-px inline-block rounded-sm border border-waiting bg-waiting-soft px-0.5 font-mono font-normal text-[0.625rem] text-waiting leading-3.5"
      >
        {codePoint(piece)}
      </span>
    ),
  );
}
