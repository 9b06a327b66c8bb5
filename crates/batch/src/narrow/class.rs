//! The kinds of shape that the narrow phase tells apart.

/// The form of a core that lanes can load. Of two classes, the later is the A of their block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Point,
    Segment,
    Triangle,
    Box,
    /// In 2D, with up to [`SMALL_POLYGON`](super::polytope::SMALL_POLYGON) vertices.
    Polygon,
    /// Any other polytope. Its vertices are searched within each pair, eight at a time.
    Hull,
    /// In 3D. A cylinder is one whose caps are alike.
    Cone,
    /// Its support points have no numbers, so GJK keeps the points themselves.
    Ellipsoid,
}

impl Class {
    /// Whether the core is a point or a segment, and so is its own support edge in any direction.
    #[inline(always)]
    pub const fn is_linear(self) -> bool {
        match self {
            Self::Point | Self::Segment => true,
            Self::Triangle
            | Self::Box
            | Self::Polygon
            | Self::Hull
            | Self::Cone
            | Self::Ellipsoid => false,
        }
    }
}

/// How a shape is queried. A pair takes the way of its later family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// In lanes, as a core and a radius.
    Lanes(Class),
    /// By the scalar crate.
    Scalar,
    /// Through its pieces. A half-space has none, but it too may give several manifolds.
    Composite,
}

impl Family {
    /// The family of each [`Kind`]. Only lanes care whether a shape has a radius.
    const OF_KINDS: [Self; Kind::COUNT] = {
        use Class::{Box, Cone, Ellipsoid, Hull, Point, Polygon, Segment, Triangle};
        let classes = [Point, Segment, Triangle, Box, Polygon, Hull, Cone, Ellipsoid];
        let (mut families, mut kind) = ([Self::Composite; Kind::COUNT], 0);
        while kind < Kind::OF_LANES as usize {
            assert!(classes[kind / 2] as usize == kind / 2, "list every class, in order");
            families[kind] = Self::Lanes(classes[kind / 2]);
            kind += 1;
        }
        families[kind] = Self::Scalar;
        families
    };
}

/// A family, and whether the shape has a radius, as one number that orders by family.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind(pub u8);

impl Kind {
    const OF_LANES: u8 = 2 * (Class::Ellipsoid as u8 + 1);
    /// How many there are. The buckets of a job are sized from this, up to 256.
    pub const COUNT: usize = Self::OF_LANES as usize + 2;

    #[inline(always)]
    pub const fn new(family: Family, is_rounded: bool) -> Self {
        Self(match family {
            Family::Lanes(class) => (class as u8) << 1 | is_rounded as u8,
            Family::Scalar => Self::OF_LANES,
            Family::Composite => Self::OF_LANES + 1,
        })
    }

    #[inline(always)]
    pub fn family(self) -> Family {
        Family::OF_KINDS[usize::from(self.0)]
    }

    /// Whether a shape that lanes take has a radius.
    #[inline(always)]
    pub fn is_rounded(self) -> bool {
        self.0 & 1 == 1
    }
}
