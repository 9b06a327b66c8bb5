//! Hertel and Mehlhorn's triangulation by a sweep from left to right.
//!
//! Between each floor and the ceiling over it, a chain of corners bounds what has been cut into
//! triangles so far. A new corner joins a chain, and cuts off all of that chain that it can see.

use alloc::vec;
use alloc::vec::Vec;

use super::rings::Rings;
use super::sweep::Stop;

/// The triangles that fill the solid, counter-clockwise. Each has an area.
pub fn triangulate(rings: &Rings, stops: &[Stop]) -> Vec<[usize; 3]> {
    let count = rings.corners.len();
    let nodes = vec![Node { corner: None, down: 0, up: 0 }; count];
    let mut front = Front { rings, nodes, latest: vec![0; count], triangles: Vec::new() };
    for stop in stops {
        front.take(stop);
    }
    front.triangles
}

/// A link of a chain. The first nodes stand for the edges, and end the chains.
#[derive(Clone, Copy)]
struct Node {
    corner: Option<usize>,
    down: usize,
    up: usize,
}

struct Front<'a> {
    rings: &'a Rings,
    nodes: Vec<Node>,
    /// For each floor, the rightmost node of the chain on it.
    latest: Vec<usize>,
    triangles: Vec<[usize; 3]>,
}

impl Front<'_> {
    fn take(&mut self, &Stop { corner, below }: &Stop) {
        let (incoming, outgoing) = (self.rings.corners[corner].previous, corner);
        let floor_below = || below.expect("the solid has a floor");
        let (over_incoming, under_outgoing) = (self.nodes[incoming].up, self.nodes[outgoing].down);
        let is_concave = self.rings.is_concave(corner);
        match (self.rings.is_floor(incoming), self.rings.is_floor(outgoing)) {
            // The floor bends, or the ceiling does.
            (true, true) => self.latest[outgoing] = self.insert(corner, outgoing, over_incoming),
            (false, false) => {
                self.latest[floor_below()] = self.insert(corner, under_outgoing, incoming);
            }
            // Two chains merge, or one ends.
            (true, false) if is_concave => {
                self.latest[floor_below()] = self.insert(corner, under_outgoing, over_incoming);
            }
            (true, false) => _ = self.insert(corner, incoming, over_incoming),
            // A chain splits at its rightmost node, or one begins.
            (false, true) if is_concave => {
                let lower = self.latest[floor_below()];
                let upper = self.nodes.len();
                self.nodes.push(self.nodes[lower]);
                self.link(upper, self.nodes[lower].up);
                self.latest[floor_below()] = self.insert(corner, lower, incoming);
                self.latest[outgoing] = self.insert(corner, outgoing, upper);
            }
            (false, true) => self.latest[outgoing] = self.insert(corner, outgoing, incoming),
        }
    }

    /// Puts a corner between two nodes, cuts off what it sees each way, and returns its node.
    fn insert(&mut self, corner: usize, mut down: usize, mut up: usize) -> usize {
        while let Some([near, far]) = self.corners_of(up, self.nodes[up].up)
            && self.rings.turns_left([corner, far, near])
        {
            self.triangles.push([corner, far, near]);
            up = self.nodes[up].up;
        }
        while let Some([near, far]) = self.corners_of(down, self.nodes[down].down)
            && self.rings.turns_left([corner, near, far])
        {
            self.triangles.push([corner, near, far]);
            down = self.nodes[down].down;
        }
        let node = self.nodes.len();
        self.nodes.push(Node { corner: Some(corner), down, up });
        self.link(down, node);
        self.link(node, up);
        node
    }

    fn corners_of(&self, near: usize, far: usize) -> Option<[usize; 2]> {
        Some([self.nodes[near].corner?, self.nodes[far].corner?])
    }

    fn link(&mut self, lower: usize, upper: usize) {
        (self.nodes[lower].up, self.nodes[upper].down) = (upper, lower);
    }
}
