//! One crowd of balls, as a kernel, a sweep and a world each see it.

use collide8::Ball;
use collide8::scalar::ball;
use collide8_figures::{BLUE, GREY, ORANGE, Svg, YELLOW};

use crate::panel::{Grid, Panel};

/// The centre and radius of each ball. The first is the one that moves in the world.
#[rustfmt::skip]
const CROWD: [[f32; 3]; 16] = [
    [-0.9, -0.1, 0.35], [-1.55, 0.1, 0.4], [1.45, 0.3, 0.4], [-2.2, 1.3, 0.35],
    [-1.2, 1.5, 0.3], [-0.7, 1.3, 0.3], [0.3, 1.15, 0.4], [1.6, 1.6, 0.35],
    [2.15, 1.35, 0.3], [2.3, -0.6, 0.35], [1.3, -1.4, 0.4], [0.7, -1.1, 0.33],
    [0.25, -1.5, 0.33], [-0.9, -1.3, 0.35], [-2.2, -1.0, 0.3], [-1.95, -1.5, 0.33],
];
const TARGET: [f32; 2] = [0.8, 0.1];

pub fn draw() -> Svg {
    let mut grid = Grid::new("What a kernel, a sweep and a world answer", [3, 1], 290.0);
    let crowd = CROWD.map(|[x, y, radius]| Ball::new([x, y], radius));

    let blast = Ball::new([0.2, 0.0], 1.2);
    let mut panel = grid.next("Batch", "you say what meets what");
    panel.ball(&blast, ORANGE);
    draw_crowd(&mut panel, &crowd, |one| ball::overlap(&blast, one));

    let mut panel = grid.next("SweepAndPrune", "finds all that touches now");
    draw_crowd(&mut panel, &crowd, |one| touches_another(one, &crowd));
    for (index, a) in crowd.iter().enumerate() {
        let contacts = crowd[..index].iter().filter_map(|b| ball::contact(a, b));
        contacts.for_each(|contact| panel.dot(contact.point()));
    }

    let mut panel = grid.next("World", "remembers, and tells you what changed");
    draw_crowd(&mut panel, &crowd, |_| false);
    let (from, to) = (crowd[0], Ball::new(TARGET, crowd[0].radius()));
    panel.ball(&to, ORANGE);
    panel.arrow(from.center(), to.center(), ORANGE);
    for other in crowd.iter().filter(|&&other| other != from) {
        let (contact, event) = match (ball::contact(&from, other), ball::contact(&to, other)) {
            (Some(contact), None) => (contact, "End"),
            (None, Some(contact)) => (contact, "Begin"),
            _ => continue,
        };
        panel.ball(other, BLUE);
        panel.dot(contact.point());
        panel.label([other.center()[0], other.center()[1] + other.radius() + 0.2], YELLOW, event);
    }
    grid.svg
}

fn touches_another(one: &Ball<2>, crowd: &[Ball<2>]) -> bool {
    crowd.iter().any(|other| other != one && ball::overlap(one, other))
}

fn draw_crowd(panel: &mut Panel, crowd: &[Ball<2>], is_found: impl Fn(&Ball<2>) -> bool) {
    let color = |one| if is_found(one) { BLUE } else { GREY };
    crowd.iter().for_each(|one| panel.ball(one, color(one)));
}
