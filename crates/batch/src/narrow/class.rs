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
}

impl Class {
    /// Whether the core is a point or a segment, and so is its own support edge in any direction.
    #[inline(always)]
    pub const fn is_linear(self) -> bool {
        match self {
            Self::Point | Self::Segment => true,
            Self::Triangle | Self::Box | Self::Polygon | Self::Hull => false,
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
    /// Through its pieces.
    Composite,
}

impl Family {
    /// Each family, at its [`index`](Self::index).
    const ALL: [Self; 8] = [
        Self::Lanes(Class::Point),
        Self::Lanes(Class::Segment),
        Self::Lanes(Class::Triangle),
        Self::Lanes(Class::Box),
        Self::Lanes(Class::Polygon),
        Self::Lanes(Class::Hull),
        Self::Scalar,
        Self::Composite,
    ];

    #[inline(always)]
    const fn index(self) -> usize {
        match self {
            Self::Lanes(class) => class as usize,
            Self::Scalar => Self::ALL.len() - 2,
            Self::Composite => Self::ALL.len() - 1,
        }
    }
}

const _: () = {
    let mut index = 0;
    while index < Family::ALL.len() {
        assert!(Family::ALL[index].index() == index, "list every class, in order");
        index += 1;
    }
};

/// A family, and whether the shape has a radius, as one number that orders by family.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind(pub u8);

impl Kind {
    /// How many there are. The buckets of a job are sized from this, up to 256.
    pub const COUNT: usize = 2 * Family::ALL.len();

    #[inline(always)]
    pub const fn new(family: Family, is_rounded: bool) -> Self {
        Self((family.index() as u8) << 1 | is_rounded as u8)
    }

    #[inline(always)]
    pub fn family(self) -> Family {
        Family::ALL[usize::from(self.0 >> 1)]
    }

    #[inline(always)]
    pub fn is_rounded(self) -> bool {
        self.0 & 1 == 1
    }
}
