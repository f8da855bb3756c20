//! The emoticons that the formats have in common. Any other emoji is ordinary text.

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Emoji {
    /// Its name between colons in Markdown and ADF.
    pub name: &'static str,
    pub character: &'static str,
    pub wiki: &'static str,
    pub storage: &'static str,
}

const fn emoji(
    name: &'static str,
    character: &'static str,
    wiki: &'static str,
    storage: &'static str,
) -> Emoji {
    Emoji { name, character, wiki, storage }
}

static ALL: [Emoji; 17] = [
    emoji("slight_smile", "🙂", ":)", "smile"),
    emoji("disappointed", "😞", ":(", "sad"),
    emoji("stuck_out_tongue", "😛", ":P", "cheeky"),
    emoji("smiley", "😃", ":D", "laugh"),
    emoji("wink", "😉", ";)", "wink"),
    emoji("thumbsup", "👍", "(y)", "thumbs-up"),
    emoji("thumbsdown", "👎", "(n)", "thumbs-down"),
    emoji("information_source", "ℹ️", "(i)", "information"),
    emoji("white_check_mark", "✅", "(/)", "tick"),
    emoji("x", "❌", "(x)", "cross"),
    emoji("warning", "⚠️", "(!)", "warning"),
    emoji("heavy_plus_sign", "➕", "(+)", "plus"),
    emoji("heavy_minus_sign", "➖", "(-)", "minus"),
    emoji("question", "❓", "(?)", "question"),
    emoji("bulb", "💡", "(on)", "light-on"),
    emoji("new_moon", "🌑", "(off)", "light-off"),
    emoji("star", "⭐", "(*)", "yellow-star"),
];

pub(crate) fn find(wanted: impl Fn(&Emoji) -> bool) -> Option<&'static Emoji> {
    ALL.iter().find(|emoji| wanted(emoji))
}

/// The emoji whose `:name:` starts `text`.
pub(crate) fn by_short_name(text: &str) -> Option<&'static Emoji> {
    let text = text.strip_prefix(':')?;
    find(|emoji| text.strip_prefix(emoji.name).is_some_and(|rest| rest.starts_with(':')))
}
