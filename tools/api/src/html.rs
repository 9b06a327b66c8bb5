//! The little of HTML that rustdoc's signatures need.

/// Each stretch of `page` from an `open` to the next `close`, without those.
pub fn between<'a>(page: &'a str, open: &'a str, close: &'a str) -> impl Iterator<Item = &'a str> {
    page.split(open).skip(1).filter_map(move |rest| Some(rest.split_once(close)?.0))
}

/// The text of `markup` on one line, without tags and tooltips.
pub fn text(markup: &str) -> String {
    let markup = without(markup, r##"<a href="#" class="tooltip""##, "</a>");
    let text = without(&markup.replace("<div", " <div"), "<", ">");
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&#39;", "'"),
        ("&quot;", "\""),
        ("&nbsp;", " "),
        ("&amp;", "&"),
    ];
    let text = entities.iter().fold(text, |text, (entity, plain)| text.replace(entity, plain));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `markup` without the stretches from each `open` to the next `close`.
fn without(markup: &str, open: &str, close: &str) -> String {
    let mut parts = markup.split(open);
    let first = parts.next().unwrap_or_default();
    [first]
        .into_iter()
        .chain(parts.map(|part| part.split_once(close).map_or("", |(_, rest)| rest)))
        .collect()
}
