//! As much of XML as a robot's description needs: elements and their attributes.

/// Descriptions nest about five deep.
const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub struct Element<'a> {
    name: &'a str,
    attributes: &'a str,
    children: Vec<Element<'a>>,
}

impl<'a> Element<'a> {
    /// The `robot` element of a document.
    pub fn robot_of(mut text: &'a str) -> Result<Self, String> {
        let mut open = vec![Self::default()];
        while let Some((_, rest)) = text.split_once('<') {
            let end = if rest.starts_with("!--") { "-->" } else { ">" };
            let tag;
            (tag, text) = rest.split_once(end).ok_or("a tag has no end")?;
            if tag.starts_with(['!', '?']) {
                continue;
            } else if !tag.starts_with('/') {
                let inner = tag.trim_end_matches('/');
                let (name, attributes) =
                    inner.split_once(char::is_whitespace).unwrap_or((inner, ""));
                open.push(Self { name, attributes, children: Vec::new() });
            }
            if open.len() > MAX_DEPTH {
                return Err(format!("elements nest more than {MAX_DEPTH} deep"));
            } else if tag.starts_with('/') || tag.ends_with('/') {
                let closed = open
                    .pop()
                    .filter(|it| tag.strip_prefix('/').is_none_or(|name| name.trim() == it.name));
                let (closed, parent) =
                    closed.zip(open.last_mut()).ok_or(format!("<{tag}> closes nothing"))?;
                parent.children.push(closed);
            }
        }
        let robot = open.swap_remove(0).children.into_iter().find(|it| it.name == "robot");
        robot.ok_or("there is no whole <robot> element".into())
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.all(name).next()
    }

    pub fn get(&self, name: &str) -> Option<&'a str> {
        let mut rest = self.attributes;
        loop {
            let (key, value) = rest.split_once('=')?;
            let quote = value.trim_start().chars().next()?;
            let (value, after) = value.trim_start().strip_prefix(quote)?.split_once(quote)?;
            if key.trim() == name {
                return Some(value);
            }
            rest = after;
        }
    }

    pub fn require(&self, name: &str) -> Result<&'a str, String> {
        self.get(name).ok_or(format!("a <{}> has no {name}", self.name))
    }

    /// The numbers in an attribute of a child, or `default` if either is missing.
    pub fn numbers_of<const N: usize>(
        &self,
        [child, name]: [&str; 2],
        default: [f32; N],
    ) -> Result<[f32; N], String> {
        self.child(child).and_then(|it| it.get(name)).map_or(Ok(default), numbers)
    }
}

/// Just `N` finite numbers, with spaces between.
pub fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let number = |word: &str| word.parse().ok().filter(|x: &f32| x.is_finite());
    let all: Option<Vec<f32>> = text.split_whitespace().map(number).collect();
    all.and_then(|all| all.try_into().ok()).ok_or(format!("{:?} is not {N} numbers", text.trim()))
}
