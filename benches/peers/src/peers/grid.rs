//! The uniform grid that a careful programmer would write for equal circles.

use collide8::{Ball, Pair};

pub struct Contact {
    pub pair: Pair,
    pub normal: [f32; 2],
    pub separation: f32,
    pub point: [f32; 2],
}

#[derive(Clone, Copy, Default)]
struct Entry {
    center: [f32; 2],
    index: u32,
    cell: u32,
}

/// Cells one diameter wide, filled by a counting sort. All buffers are reused.
#[derive(Default)]
pub struct Grid {
    cells: Vec<u32>,
    /// Where each cell's entries start, and so where the one before it ends.
    starts: Vec<u32>,
    entries: Vec<Entry>,
    touching: Vec<[u32; 2]>,
    contacts: Vec<Contact>,
}

impl Grid {
    pub fn contacts(&mut self, circles: &[Ball<2>]) -> &[Contact] {
        let diameter = 2.0 * circles[0].radius();
        let width = self.sort_into_cells(circles, diameter);
        let count = self.find_touching(width, diameter);
        self.contacts.clear();
        self.contacts.extend(self.touching[..count].iter().map(|positions| {
            let [a, b] = positions.map(|position| self.entries[position as usize]);
            let [x, y] = [b.center[0] - a.center[0], b.center[1] - a.center[1]];
            let distance = (x * x + y * y).sqrt();
            let scale = if a.index < b.index { 1.0 } else { -1.0 } / distance;
            Contact {
                pair: Pair::new(a.index.min(b.index), a.index.max(b.index)),
                normal: if distance > 0.0 { [x * scale, y * scale] } else { [1.0, 0.0] },
                separation: distance - diameter,
                point: [a.center[0] + 0.5 * x, a.center[1] + 0.5 * y],
            }
        }));
        &self.contacts
    }

    /// Returns the cells in a row. A border of empty cells spares the search any edge cases.
    fn sort_into_cells(&mut self, circles: &[Ball<2>], diameter: f32) -> usize {
        let (mut low, mut high) = ([f32::MAX; 2], [f32::MIN; 2]);
        for center in circles.iter().map(Ball::center) {
            for k in 0..2 {
                low[k] = if center[k] < low[k] { center[k] } else { low[k] };
                high[k] = if center[k] > high[k] { center[k] } else { high[k] };
            }
        }
        // A little wider than a circle, so that rounding cannot put neighbours two cells apart.
        let scale = 0.999 / diameter;
        let coordinates = |point: [f32; 2]| [0, 1].map(|k| ((point[k] - low[k]) * scale) as u32);
        let [width, height] = coordinates(high).map(|last| last + 3);

        self.cells.clear();
        self.cells.extend(
            circles.iter().map(|c| coordinates(c.center())).map(|[x, y]| y * width + x + 1),
        );
        self.starts.clear();
        self.starts.resize((width * height) as usize, 0);
        self.cells.iter().for_each(|&cell| self.starts[cell as usize] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.entries.resize(circles.len(), Entry::default());
        for ((index, circle), &cell) in (0..).zip(circles).zip(&self.cells) {
            let start = &mut self.starts[cell as usize];
            *start -= 1;
            self.entries[*start as usize] = Entry { center: circle.center(), index, cell };
        }
        width as usize
    }

    /// Fills the front of `touching` without branching on the test, and returns how much of it.
    fn find_touching(&mut self, width: usize, diameter: f32) -> usize {
        let mut count = 0;
        for (position, a) in (0..).zip(&self.entries) {
            // Half of the neighbourhood is enough, and it is two runs of entries.
            let cell = a.cell as usize;
            let beside = position + 1..self.starts[cell + 2];
            let above = self.starts[cell + width - 1]..self.starts[cell + width + 2];
            if self.touching.len() < count + beside.len() + above.len() {
                self.touching.resize(2 * (count + beside.len() + above.len()), [0; 2]);
            }
            for run in [beside, above] {
                for other in run {
                    let b = &self.entries[other as usize];
                    let [x, y] = [b.center[0] - a.center[0], b.center[1] - a.center[1]];
                    self.touching[count] = [position, other];
                    count += usize::from(x * x + y * y <= diameter * diameter);
                }
            }
        }
        count
    }
}
