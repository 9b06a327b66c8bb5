//! Bases: faces that are nearly in one plane, and that a hull rests on as one.
//!
//! Rounding in an exported file breaks a flat side into faces that meet at tiny angles. A manifold
//! on one of them would hold up only part of the side. So manifolds clip to the outline of the whole
//! base, and then move each point onto the true surface, which is the lowest of the base's *lids*:
//! the faces that may be the surface somewhere within its outline.

use alloc::vec;
use alloc::vec::Vec;

use super::grid::{Grid, Site, best};
use super::planar::planar_hull;
use super::rows::Rows;
use super::topology::Topology;
use crate::math::real::Real;
use crate::math::vector::Vector;
use crate::math::wide::{Wide, unit_or_x, wide};

/// How far a base may sink under the plane of its largest face, as a share of that face's width.
const MAX_SINKING: f64 = 1.0 / 256.0;
/// A base starts only at an edge that is flatter than this cosine, about 1 degree.
const FLAT_EDGE: f32 = 0.999_85;
/// Rounding can tilt a sliver far, so a base takes faces up to this cosine, about 14 degrees.
const LEVEL_FACE: f64 = 0.97;
/// In a hull of so few faces, all are lids, which takes no list.
const FEW_FACES: usize = 32;
/// The bases around the tip of a fine cone would each list all its faces. The smallest do without.
const LIDS_A_FACE: usize = 8;

/// The bases of a hull. Row 0 lists their faces in order, and row 1 the base of each. Then each base
/// has a row of its outline, and a row of its largest face, its thickness and its lids.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bases(Rows);

/// Two or more faces that are nearly in one plane.
#[derive(Clone, Copy)]
pub struct Base<'a> {
    /// The largest, which gives it a number and a normal.
    pub face: u32,
    /// How far its vertices are under that face's plane, at most.
    pub thickness: f32,
    /// The corners of its outline, counter-clockwise from outside.
    pub vertices: &'a [u32],
    /// The edge from each corner that runs most nearly towards the next.
    pub edges: &'a [u32],
    lids: &'a [u32],
    lid_count: usize,
}

impl Base<'_> {
    /// How many faces may be the surface somewhere within the outline.
    #[inline(always)]
    pub fn lid_count(&self) -> usize {
        self.lid_count
    }

    /// One of those faces.
    #[inline(always)]
    pub fn lid(&self, index: usize) -> usize {
        self.lids.get(index).map_or(index, |&face| face as usize)
    }
}

impl Bases {
    pub fn new(vertices: &[Vector<3>], topology: &Topology) -> Self {
        let normal = |face: u32| Vector(topology.faces[face as usize].normal());
        let edges = topology.edges.iter().map(|edge| edge.faces());
        let flat_edges = edges.filter(|&[a, b]| normal(a).dot(normal(b)) > FLAT_EDGE);
        let mut seeds: Vec<u32> = flat_edges.flatten().collect();
        if seeds.is_empty() {
            return Self::default();
        }
        // Faces are numbered from the largest first triangle down.
        seeds.sort_unstable();
        seeds.dedup();
        let Grid { sites, scale, .. } = Grid::new(vertices);
        let mut search = Search {
            topology,
            sites: &sites,
            base_of: vec![NONE; topology.faces.len()],
            face_marks: vec![NONE; topology.faces.len()],
            vertex_marks: vec![NONE; sites.len()],
        };
        let (mut entries, mut count, mut budget) =
            (Vec::new(), 0, LIDS_A_FACE * topology.faces.len());
        for seed in seeds {
            let Some(Found { outline, thickness, lids }) = search.grow(seed as usize, count) else {
                continue;
            };
            let head = [seed, ((thickness / scale) as f32).to_bits()];
            let listed = if topology.faces.len() > FEW_FACES { &lids[..] } else { &[] };
            entries.extend(outline.into_iter().map(|item| (2 + 2 * count, item)));
            entries.extend(head.iter().chain(listed).map(|&item| (3 + 2 * count, item)));
            count += 1;
            let Some(left) = budget.checked_sub(listed.len()) else { break };
            budget = left;
        }
        let members = search.base_of.iter().zip(0..).filter(|(base, _)| **base < count);
        entries.extend(members.flat_map(|(&base, face)| [(0, face), (1, base)]));
        match count {
            0 => Self::default(),
            _ => Self(Rows::new(2 + 2 * count as usize, entries.iter().copied())),
        }
    }

    /// The base that a face is part of, in a hull of `face_count` faces.
    #[inline(always)]
    pub fn of_face(&self, face: u32, face_count: usize) -> Option<Base<'_>> {
        if self.0.count() == 0 { None } else { self.find(face, face_count) }
    }

    fn find(&self, face: u32, face_count: usize) -> Option<Base<'_>> {
        let base = self.0.row(1)[self.0.row(0).binary_search(&face).ok()?] as usize;
        let outline = self.0.row(2 + 2 * base);
        let (vertices, edges) = outline.split_at(outline.len() / 2);
        let (&[face, thickness], lids) = self.0.row(3 + 2 * base).split_first_chunk()?;
        let lid_count = if lids.is_empty() { face_count } else { lids.len() };
        Some(Base { face, thickness: f32::from_bits(thickness), vertices, edges, lids, lid_count })
    }
}

/// Marks what no base has reached.
const NONE: u32 = u32::MAX;
/// Marks a face that was tried and is in no base.
const ALONE: u32 = NONE - 1;

struct Found {
    /// The vertices and then the edges.
    outline: Vec<u32>,
    /// In cells.
    thickness: f64,
    lids: Vec<u32>,
}

struct Search<'a> {
    topology: &'a Topology,
    sites: &'a [Site],
    base_of: Vec<u32>,
    /// The last base that had each as a lid, or under its lids.
    face_marks: Vec<u32>,
    vertex_marks: Vec<u32>,
}

impl Search<'_> {
    /// Makes the base of this `number` from a face, if that is free and has level neighbours.
    fn grow(&mut self, seed: usize, number: u32) -> Option<Found> {
        (self.base_of[seed] == NONE).then_some(())?;
        let Self { topology, sites, .. } = *self;
        let normal = wide(topology.faces[seed].normal());
        let origin = sites[topology.face_vertices(seed)[0] as usize];
        let depth = |vertex: u32| origin.offset_from(sites[vertex as usize]).dot(normal);
        let limit = MAX_SINKING * self.width(seed, normal);
        let members = self.flood(seed, |face| {
            wide(topology.faces[face].normal()).dot(normal) >= LEVEL_FACE
                && topology.face_vertices(face).iter().all(|&vertex| depth(vertex) <= limit)
        });
        (members.len() > 1).then_some(())?;

        let vertices = || members.iter().flat_map(|&face| topology.face_vertices(face)).copied();
        let thickness = vertices().map(|vertex| depth(vertex).abs()).fold(0.0, f64::greater);
        let cloud: Vec<Site> = vertices().map(|vertex| sites[vertex as usize]).collect();
        let corners = planar_hull(&cloud, unit_or_x(normal), thickness);
        (corners.len() >= 3).then_some(())?;
        members.iter().for_each(|&face| self.base_of[face] = number);
        let edge = |i: usize| self.edge_towards(corners[i], corners[(i + 1) % corners.len()]);
        let outline =
            corners.iter().map(|it| it.index).chain((0..corners.len()).map(edge)).collect();
        let lids = self.faces_around(origin.index, number, |vertex| depth(vertex) <= thickness);
        Some(Found { outline, thickness, lids })
    }

    /// Four times a face's area over its perimeter, which for a triangle is its incircle's diameter.
    fn width(&self, face: usize, normal: Wide<3>) -> f64 {
        let ring = self.topology.face_vertices(face);
        let corner = |i: usize| self.sites[ring[i % ring.len()] as usize];
        let (mut twice_area, mut perimeter) = (0.0, 0.0);
        for i in 0..ring.len() {
            let side = corner(i + 1).offset_from(corner(i));
            twice_area += corner(i).offset_from(corner(0)).cross(side).dot(normal);
            perimeter += side.length();
        }
        2.0 * twice_area / perimeter
    }

    /// Takes the free faces that are joined to `seed` by level ones.
    fn flood(&mut self, seed: usize, is_level: impl Fn(usize) -> bool) -> Vec<usize> {
        let (mut members, mut visited) = (vec![seed], 0);
        self.base_of[seed] = ALONE;
        while let Some(&member) = members.get(visited) {
            visited += 1;
            for &edge in self.topology.ring(member).1 {
                let [a, b] = self.topology.edges[edge as usize].faces();
                let other = (a + b) as usize - member;
                if self.base_of[other] == NONE && is_level(other) {
                    self.base_of[other] = ALONE;
                    members.push(other);
                }
            }
        }
        members
    }

    fn edge_towards(&self, from: Site, to: Site) -> u32 {
        let edges = self.topology.vertex_edges(from.index as usize);
        let along = |edge| self.sites[self.topology.neighbour(from.index, edge) as usize];
        edges
            [best(edges, |edge| unit_or_x(along(edge).offset_from(from)).dot(to.offset_from(from)))]
    }

    /// The faces at the vertices that are as high as a base, which are joined to `start`. By convexity
    /// the surface within the outline is that high too, so it is on one of them.
    fn faces_around(&mut self, start: u32, mark: u32, is_high: impl Fn(u32) -> bool) -> Vec<u32> {
        let (mut pending, mut faces) = (vec![start], Vec::new());
        self.vertex_marks[start as usize] = mark;
        while let Some(vertex) = pending.pop() {
            for face in self.topology.vertex_faces(vertex as usize) {
                if core::mem::replace(&mut self.face_marks[face], mark) != mark {
                    faces.push(face as u32);
                }
            }
            for &edge in self.topology.vertex_edges(vertex as usize) {
                let other = self.topology.neighbour(vertex, edge);
                let old = core::mem::replace(&mut self.vertex_marks[other as usize], mark);
                pending.extend((old != mark && is_high(other)).then_some(other));
            }
        }
        faces
    }
}
