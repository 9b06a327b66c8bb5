//! Which column holds what.

use collide8_files::text::quoted;

use super::cells::{BLANKS, Splitter, without_empty_tail};
use crate::input::shapes::Kind;
use crate::words::counted;

pub const EXPECTED: &str = "a header names min_x, min_y, [min_z,] max_x, max_y, [max_z] for boxes, \
    or x, y, [z,] r for circles and spheres";

const AXES: [&str; 3] = ["x", "y", "z"];

#[derive(Clone)]
pub struct Columns {
    pub kind: Kind,
    pub dimension: usize,
    /// The column of each of a shape's numbers.
    pub wanted: Vec<usize>,
    /// Every column's name, which is empty if it has none.
    pub names: Vec<String>,
    pub has_header: bool,
}

impl Columns {
    /// The columns of a table without a header, going by its first row.
    pub fn of_row(cells: &[String]) -> Result<Self, String> {
        let cells = without_empty_tail(cells);
        let first = cells.iter().take_while(|cell| cell.is_empty()).count();
        let count = cells.len() - first;
        if count != 4 && count != 6 {
            let found = counted(count, "cell");
            return Err(format!(
                "the row has {found}, but without a header it needs 4 or 6 numbers; {EXPECTED}"
            ));
        }
        let (wanted, names) = ((first..cells.len()).collect(), vec![String::new(); cells.len()]);
        Ok(Self { kind: Kind::Boxes, dimension: count / 2, wanted, names, has_header: false })
    }

    /// The names of the columns that are not read.
    pub fn ignored(&self) -> Vec<String> {
        let is_ignored =
            |(column, name): &(usize, &String)| !name.is_empty() && !self.wanted.contains(column);
        self.names.iter().enumerate().filter(is_ignored).map(|(_, name)| quoted(name)).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Min(usize),
    Max(usize),
    /// As in x0 and x1, or x1 and x2: the lower number is the min.
    Corner(usize, u8),
    Center(usize),
    Radius,
}

impl Role {
    fn of(name: &str) -> Option<Self> {
        let name = name.split(['(', '[']).next().unwrap_or_default().to_lowercase();
        let name: String = name.chars().filter(|c| c.is_alphanumeric()).collect();
        if matches!(&*name, "r" | "rad" | "radius") {
            return Some(Self::Radius);
        }
        AXES.into_iter().enumerate().find_map(|(axis, letter)| {
            match name.strip_prefix(letter).or(name.strip_suffix(letter))? {
                "min" | "minimum" | "lo" | "low" | "lower" => Some(Self::Min(axis)),
                "max" | "maximum" | "hi" | "high" | "upper" => Some(Self::Max(axis)),
                "" | "c" | "center" | "centre" | "p" | "pos" | "position" => {
                    Some(Self::Center(axis))
                }
                number => Some(Self::Corner(axis, number.parse().ok().filter(|&n| n <= 2)?)),
            }
        })
    }

    fn name(self) -> String {
        match self {
            Self::Min(axis) => format!("min_{}", AXES[axis]),
            Self::Max(axis) => format!("max_{}", AXES[axis]),
            Self::Center(axis) | Self::Corner(axis, _) => AXES[axis].into(),
            Self::Radius => "r".into(),
        }
    }
}

pub struct Header<'a> {
    pub splitter: &'a Splitter,
    pub columns: Result<Columns, String>,
}

impl<'a> Header<'a> {
    /// The header that `line` is, or is meant to be.
    pub fn of(line: &str, splitters: &'a [Splitter]) -> Option<Self> {
        let reading = |splitter: &'a Splitter| {
            let names = names(line, splitter)?;
            let known = names.iter().filter_map(|name| Role::of(name)).count();
            let count = names.iter().filter(|name| !name.is_empty()).count();
            let columns = columns(names);
            let is_prose = splitter.delimiter == BLANKS && columns.is_err() && 2 * known < count;
            (known >= 2 && !is_prose).then_some(Self { splitter, columns })
        };
        splitters.iter().filter_map(reading).min_by_key(|header| header.columns.is_err())
    }
}

fn names(line: &str, splitter: &Splitter) -> Option<Vec<String>> {
    let mut names: Vec<String> = Vec::new();
    for cell in without_empty_tail(&splitter.split(line).ok()?) {
        // Between blanks, "x (m)" and "min x" are each one name.
        let continues = |name: &&mut String| {
            let is_axis = Role::of(name).is_none()
                && cell.len() == 1
                && Role::of(&format!("{name}{cell}")).is_some();
            splitter.delimiter == BLANKS && (cell.starts_with(['(', '[']) || is_axis)
        };
        match names.last_mut().filter(continues) {
            Some(name) => name.extend([" ", cell]),
            None => names.push(cell.clone()),
        }
    }
    Some(names)
}

fn roles(names: &[String]) -> Vec<Option<Role>> {
    let roles: Vec<_> = names.iter().map(|name| Role::of(name)).collect();
    let lowest = if roles.contains(&Some(Role::Corner(0, 0))) { 0 } else { 1 };
    let has = |wanted: &str| names.iter().any(|name| name.eq_ignore_ascii_case(wanted));
    let has_colours = has("g") && has("b");
    let settle = |(role, name): (Option<Role>, &String)| match role? {
        Role::Corner(axis, number) if number == lowest => Some(Role::Min(axis)),
        Role::Corner(axis, _) => Some(Role::Max(axis)),
        // Beside g and b, r is red.
        Role::Radius if name.len() == 1 && has_colours => None,
        role => Some(role),
    };
    roles.into_iter().zip(names).map(settle).collect()
}

fn columns(names: Vec<String>) -> Result<Columns, String> {
    let roles = roles(&names);
    let has = |role: Role| roles.contains(&Some(role));
    let names_boxes = (0..3).any(|axis| has(Role::Min(axis)) || has(Role::Max(axis)));
    let (kind, dimension, needed): (_, _, Vec<Role>) = if names_boxes {
        if has(Role::Radius) && has(Role::Center(0)) {
            return Err(
                "the header names both boxes and balls; rename the columns to leave out".into()
            );
        }
        let dimension = 2 + usize::from(has(Role::Min(2)) || has(Role::Max(2)));
        let corners = (0..dimension).map(Role::Min).chain((0..dimension).map(Role::Max));
        (Kind::Boxes, dimension, corners.collect())
    } else {
        let dimension = 2 + usize::from(has(Role::Center(2)));
        (Kind::Balls, dimension, (0..dimension).map(Role::Center).chain([Role::Radius]).collect())
    };
    let column = |role: Role| {
        let mut matching = (0..names.len()).filter(|&column| roles[column] == Some(role));
        match (matching.next(), matching.next()) {
            (Some(column), None) => Ok(column),
            (Some(a), Some(b)) => Err(format!(
                "{} and {} both name {}",
                quoted(&names[a]),
                quoted(&names[b]),
                role.name()
            )),
            (None, _) => Err(format!("the header has no {}; {EXPECTED}", role.name())),
        }
    };
    let wanted: Vec<usize> = needed.into_iter().map(column).collect::<Result<_, _>>()?;

    let unit = |&column: &usize| {
        Some(names[column].split_once(['(', '['])?.1.trim_matches([')', ']', ' ']))
    };
    let units: Vec<&str> = wanted.iter().filter_map(unit).collect();
    if let Some([a, b]) = units.windows(2).find(|pair| !pair[0].eq_ignore_ascii_case(pair[1])) {
        return Err(format!("the columns are in different units, {} and {}", quoted(a), quoted(b)));
    }
    Ok(Columns { kind, dimension, wanted, names, has_header: true })
}
