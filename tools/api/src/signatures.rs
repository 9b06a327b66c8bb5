//! The signatures on one rustdoc page, without what may change freely.

use crate::html;

/// Traits that users cannot name in stable Rust.
const UNSTABLE_TRAITS: [&str; 3] = ["Freeze", "UnsafeUnpin", "StructuralPartialEq"];

/// `kind` is how the page's name starts, such as `struct`. A page that only redirects has none.
pub fn of_page(kind: &str, page: &str) -> Option<Vec<String>> {
    if page.contains(r#"http-equiv="refresh""#) {
        return None;
    }
    if matches!(kind, "fn" | "type" | "constant") {
        let declaration = html::between(page, r#"<pre class="rust item-decl">"#, "</pre>").next();
        let name_and_type = |text: String| text.split(" = ").next().map(String::from);
        return Some(declaration.map(plain).and_then(name_and_type).into_iter().collect());
    }
    let own = page.split(r#"id="blanket-implementations""#).next()?;
    let headers = html::between(own, r#" class="code-header">"#, "</h");
    let fields = html::between(own, r#"class="structfield section-header">"#, "</span>");
    Some(headers.chain(fields).map(plain).filter(|line| is_promised(kind, line)).collect())
}

/// The methods of a trait's implementation follow from its header, and vary with the toolchain.
fn is_promised(kind: &str, line: &str) -> bool {
    let is_implemented_method =
        kind != "trait" && (line.starts_with("fn ") || line.starts_with("unsafe fn "));
    let is_unstable = UNSTABLE_TRAITS.iter().any(|name| line.contains(&format!(" {name} for ")));
    let is_negative = line.starts_with("impl") && line.contains(" !");
    !(is_implemented_method || is_unstable || is_negative)
}

/// A signature without its layout, its `const` and the names of its arguments.
fn plain(markup: &str) -> String {
    let text = html::text(markup).replace("( ", "(").replace(", )", ")").replace("const fn", "fn");
    let text = text.trim_matches(['§', ',', ' ']);
    if text.contains("fn ") { without_argument_names(text) } else { text.to_owned() }
}

fn without_argument_names(signature: &str) -> String {
    let is_in_name = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
    let shorten = |part: &str| {
        let before = part.strip_suffix(": ").map(|named| named.trim_end_matches(is_in_name));
        before
            .filter(|before| before.is_empty() || before.ends_with(['(', ' ']))
            .unwrap_or(part)
            .to_owned()
    };
    signature.split_inclusive(": ").map(shorten).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn header(markup: &str) -> String {
        format!(r#"<h4 class="code-header">{markup}</h4>"#)
    }

    #[test]
    fn types_and_bounds_count_but_names_and_layout_do_not() {
        let method = "pub const fn <a>at</a>&lt;T&gt;(\n    &amp;self,\n    x_1: T,\n) -&gt; f32\
                      <div>where\n    T: Copy,</div>";
        let expected = "pub fn at<T>(&self, T) -> f32 where T: Copy";
        assert_eq!(of_page("struct", &header(method)).unwrap(), [expected]);
    }

    #[test]
    fn an_implementation_counts_by_its_header() {
        let lines = [
            "impl Clone for Ray",
            "fn clone(&amp;self)",
            "impl Freeze for Ray",
            "impl !Sync for Ray",
        ];
        let page = lines.map(header).concat();
        assert_eq!(of_page("struct", &page).unwrap(), ["impl Clone for Ray"]);
        assert_eq!(of_page("trait", &page).unwrap(), ["impl Clone for Ray", "fn clone(&self)"]);
    }
}
