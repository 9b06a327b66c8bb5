//! What can be opened: a level, a snapshot, or lines of `collide8 query`.

use std::fs;
use std::path::Path;

use collide8::{Ball, Dim, Pose, SnapshotError, TriangleMesh, d2, d3};
use collide8_files::mesh::{self, Format};
use collide8_files::query::{self, AnyQuery, Posed, Query as Line};
use collide8_files::text;

use crate::Outcome;
use crate::scenes::Scene;
use crate::scenes::characters::Characters;
use crate::scenes::query::{Given, Query, QueryScene};
use crate::scenes::snapshot::Snapshot;
use crate::space::Space;

pub struct Document {
    name: String,
    content: Content,
}

enum Content {
    Level(TriangleMesh),
    World2(Box<d2::World>),
    World3(Box<d3::World>),
    Queries {
        /// Those that are not blank.
        lines: Vec<NumberedLine>,
        /// The place in `lines` of the one to show.
        place: usize,
    },
}

struct NumberedLine {
    number: usize,
    text: String,
}

impl Document {
    pub fn of_query(line: &str) -> Self {
        let lines = vec![NumberedLine { number: 1, text: line.into() }];
        Self { name: "Query".into(), content: Content::Queries { lines, place: 0 } }
    }

    pub fn read(path: &Path) -> Outcome<Self> {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into();
        let content =
            Content::read(path).map_err(|cause| format!("{}: {cause}", path.display()))?;
        Ok(Self { name, content })
    }

    pub fn title(&self) -> String {
        match &self.content {
            Content::Queries { lines, place } if lines.len() > 1 => {
                format!("{}, line {}", self.name, lines[*place].number)
            }
            _ => self.name.clone(),
        }
    }

    pub fn has_many_lines(&self) -> bool {
        matches!(&self.content, Content::Queries { lines, .. } if lines.len() > 1)
    }

    /// Goes on or back by some queries, round the ends of the file.
    pub fn skip_lines(&mut self, count: isize) {
        if let Content::Queries { lines, place } = &mut self.content {
            *place = (*place as isize + count).rem_euclid(lines.len() as isize) as usize;
        }
    }

    pub fn go_to_line(&mut self, number: usize) -> Outcome<()> {
        if let Content::Queries { lines, place } = &mut self.content
            && let Some(found) = lines.iter().position(|line| line.number == number)
        {
            *place = found;
            return Ok(());
        }
        Err(format!("{}: there is no query on line {number}", self.name).into())
    }

    pub fn build(&self) -> Outcome<Box<dyn Scene>> {
        self.content.build().map_err(|cause| format!("{}: {cause}", self.title()).into())
    }
}

impl Content {
    fn read(path: &Path) -> Outcome<Self> {
        // A pipe or a device might never end, and the window would hang.
        if !fs::metadata(path)?.is_file() {
            return Err("it is not a file".into());
        }
        let bytes = fs::read(path)?;
        match d2::World::from_snapshot(&bytes) {
            Err(SnapshotError::NotASnapshot) => {}
            // An empty file is the start of any snapshot.
            Err(_) if bytes.is_empty() => return Err("it is empty".into()),
            Err(SnapshotError::WrongDimension { .. }) => {
                return Ok(Self::World3(d3::World::from_snapshot(&bytes)?.into()));
            }
            world => return Ok(Self::World2(world?.into())),
        }
        if Format::of(path, &bytes).is_some() {
            return Ok(Self::Level(mesh::read(path)?));
        }
        let text = text::decode(&bytes).ok().filter(|text| text.trim_start().starts_with('{'));
        let text = text.ok_or("it is not an OBJ or STL mesh, a snapshot, or a list of queries")?;
        let lines =
            text::lines(&text).map(|it| NumberedLine { number: it.number, text: it.text.into() });
        Ok(Self::Queries { lines: lines.collect(), place: 0 })
    }

    fn build(&self) -> Outcome<Box<dyn Scene>> {
        Ok(match self {
            Self::Level(mesh) => Box::new(Characters::on_mesh(mesh)?),
            Self::World2(world) => Box::new(Snapshot::new(world.as_ref().clone())?),
            Self::World3(world) => Box::new(Snapshot::new(world.as_ref().clone())?),
            Self::Queries { lines, place } => match query::parse(&lines[*place].text)? {
                AnyQuery::D2(line) => Box::new(scene_of(line)?),
                AnyQuery::D3(line) => Box::new(scene_of(line)?),
            },
        })
    }
}

fn scene_of<const D: usize>(line: Line<D>) -> Outcome<QueryScene<D>>
where
    Dim<D>: Space<D>,
{
    let (query, a, b, translation) = match line {
        Line::Overlap(a, b) => (Query::Overlap, a, b, [0.0; D]),
        Line::Distance(a, b) => (Query::Distance, a, b, [0.0; D]),
        Line::Penetration(a, b) => (Query::Penetration, a, b, [0.0; D]),
        Line::Cast(a, b, translation) => (Query::Cast, a, b, translation),
        Line::Ray(a, ray) => {
            let origin =
                Posed { shape: Ball::from_radius(0.0).into(), pose: Pose::at(ray.origin()) };
            (Query::Ray, a, origin, ray.translation())
        }
    };
    let (shapes, poses) = ([a.shape, b.shape], [a.pose, b.pose]);
    QueryScene::of_file(&Given { query, shapes, poses, translation })
}
