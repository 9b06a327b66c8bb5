//! Floats, integers and masks, eight at a time.

use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use bytemuck::{Zeroable, cast, cast_ref};

use super::backend::{LANES, Lanes};

/// Eight `f32`s.
#[derive(Clone, Copy)]
pub struct Floats<L: Lanes>(pub(super) L::Raw);

/// Eight `u32`s.
#[derive(Clone, Copy)]
pub struct Ints<L: Lanes>(L::Raw);

/// Eight `bool`s.
#[derive(Clone, Copy)]
pub struct Mask<L: Lanes>(L::Raw);

// SAFETY: its one field is `Pod`.
unsafe impl<L: Lanes> Zeroable for Floats<L> {}

impl<L: Lanes> Floats<L> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn splat(value: f32) -> Self {
        Self::new([value, value, value, value, value, value, value, value])
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn zero() -> Self {
        Self(Zeroable::zeroed())
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(values: [f32; LANES]) -> Self {
        Self(cast(values))
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn to_array(self) -> [f32; LANES] {
        cast(self.0)
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn to_bits(self) -> Ints<L> {
        Ints(self.0)
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn from_fn(value: impl Fn(usize) -> f32) -> Self {
        Ints::from_fn(
            #[inline(always)]
            |lane| value(lane).to_bits(),
        )
        .as_floats()
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn lane(&self, lane: usize) -> f32 {
        cast_ref::<_, [f32; LANES]>(&self.0)[lane % LANES]
    }
    /// Eight rows of four, as four columns.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn to_columns(rows: [[f32; 4]; LANES]) -> [Self; 4] {
        let [a, b, c, d] = L::to_columns(rows);
        [Self(a), Self(b), Self(c), Self(d)]
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn to_rows([a, b, c, d]: [Self; 4]) -> [[f32; 4]; LANES] {
        L::to_rows([a.0, b.0, c.0, d.0])
    }
    /// Eight rows of eight, as columns.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn transposed([a, b, c, d, e, f, g, h]: [Self; LANES]) -> [Self; LANES] {
        let [a, b, c, d, e, f, g, h] = L::transpose([a.0, b.0, c.0, d.0, e.0, f.0, g.0, h.0]);
        [Self(a), Self(b), Self(c), Self(d), Self(e), Self(f), Self(g), Self(h)]
    }
    /// Negated where `other` has its sign bit set.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn flipped_by(self, other: Self) -> Self {
        (self.to_bits() ^ (other.to_bits() & 0x8000_0000)).as_floats()
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn negated_where(self, mask: Mask<L>) -> Self {
        self.flipped_by(Self(mask.0))
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn nan_where(self, mask: Mask<L>) -> Self {
        Self(L::or(self.0, mask.0))
    }
    /// The first lane that holds the greatest value. None may be NaN.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn lane_of_greatest(self) -> usize {
        self.eq(self.greatest()).bits().trailing_zeros() as usize % LANES
    }
    /// Rounds down values from 0 to 2^31, exclusive.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn truncate(self) -> Ints<L> {
        Ints(L::truncate(self.0))
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn sqrt(self) -> Self {
        Self(L::sqrt(self.0))
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn abs(self) -> Self {
        (self.to_bits() & 0x7FFF_FFFF).as_floats()
    }
    /// The smaller value; `other` if they are equal or either is NaN.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn lesser(self, other: impl Into<Self>) -> Self {
        Self(L::lesser(self.0, other.into().0))
    }
    /// The larger value; `other` if they are equal or either is NaN.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn greater(self, other: impl Into<Self>) -> Self {
        Self(L::greater(self.0, other.into().0))
    }
    /// The nearest value in `low..=high`; `low` for NaN.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn clamped(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        self.greater(low).lesser(high)
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn lt(self, other: impl Into<Self>) -> Mask<L> {
        Mask(L::lt(self.0, other.into().0))
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn le(self, other: impl Into<Self>) -> Mask<L> {
        Mask(L::le(self.0, other.into().0))
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn gt(self, other: impl Into<Self>) -> Mask<L> {
        other.into().lt(self)
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn ge(self, other: impl Into<Self>) -> Mask<L> {
        other.into().le(self)
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn eq(self, other: impl Into<Self>) -> Mask<L> {
        Mask(L::eq(self.0, other.into().0))
    }
    /// These values where `mask` holds, and zero elsewhere.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn only(self, mask: Mask<L>) -> Self {
        Self(L::and(self.0, mask.0))
    }
    /// Moves the lanes whose bit is set to the front, in order.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn packed(self, bits: u8) -> Self {
        self.to_bits().packed(bits).as_floats()
    }
    /// The least lane, in every lane.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn least(self) -> Self {
        self.fold(
            #[inline(always)]
            |a, b| a.lesser(b),
        )
    }
    /// The greatest lane, in every lane.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn greatest(self) -> Self {
        self.fold(
            #[inline(always)]
            |a, b| a.greater(b),
        )
    }
    /// The greatest lane of each row. None may be NaN.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn greatest_of_each([a, b, c, d, e, f, g, h]: [Self; LANES]) -> Self {
        Self(L::greatest_of_each([a.0, b.0, c.0, d.0, e.0, f.0, g.0, h.0]))
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn first(self) -> f32 {
        self.to_array()[0]
    }

    /// The lanes from the greatest to the least, by a bitonic network. None may be NaN.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn descending(self) -> Self {
        let fours = self.exchange::<1>().exchange::<3>().exchange::<1>();
        fours.exchange::<7>().exchange::<2>().exchange::<1>()
    }

    /// Puts the greater of each lane and lane `lane ^ PARTNER` first.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn exchange<const PARTNER: u32>(self) -> Self {
        let (mut order, mut is_first) = ([0; LANES], [0; LANES]);
        for lane in 0..LANES {
            order[lane] = lane as u32 ^ PARTNER;
            is_first[lane] = if (lane as u32) < order[lane] { u32::MAX } else { 0 };
        }
        let other = Self(L::permute(self.0, &order));
        Mask(cast(is_first)).select(self.greater(other), self.lesser(other))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn fold(self, combine: impl Fn(Self, Self) -> Self) -> Self {
        let twos = combine(self, Self(L::permute(self.0, &[1, 0, 3, 2, 5, 4, 7, 6])));
        let fours = combine(twos, Self(L::permute(twos.0, &[2, 3, 0, 1, 6, 7, 4, 5])));
        combine(fours, Self(L::permute(fours.0, &[4, 5, 6, 7, 0, 1, 2, 3])))
    }
}

impl<L: Lanes> Ints<L> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn splat(value: u32) -> Self {
        Self::new([value, value, value, value, value, value, value, value])
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(values: [u32; LANES]) -> Self {
        Self(cast(values))
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn from_fn(value: impl Fn(usize) -> u32) -> Self {
        Self::new([value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)])
    }
    /// `first`, `first + 1`, and so on.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn counting_from(first: u32) -> Self {
        Self::new([0, 1, 2, 3, 4, 5, 6, 7]) + first
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn to_array(self) -> [u32; LANES] {
        cast(self.0)
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn lane(&self, lane: usize) -> u32 {
        cast_ref::<_, [u32; LANES]>(&self.0)[lane % LANES]
    }
    /// The floats with these bits.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn as_floats(self) -> Floats<L> {
        Floats(self.0)
    }
    /// The floats with these values, which are below 2^31.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn to_floats(self) -> Floats<L> {
        Floats(L::to_floats(self.0))
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn eq(self, other: impl Into<Self>) -> Mask<L> {
        Mask(L::int_eq(self.0, other.into().0))
    }
    /// These values where `mask` holds, and zero elsewhere.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn only(self, mask: Mask<L>) -> Self {
        Self(L::and(self.0, mask.0))
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn lesser(self, other: impl Into<Self>) -> Self {
        Self(L::int_lesser(self.0, other.into().0))
    }
    /// The least lane.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn least(self) -> u32 {
        let least = self.as_floats().fold(
            #[inline(always)]
            |a, b| a.to_bits().lesser(b.to_bits()).as_floats(),
        );
        least.to_bits().lane(0)
    }
    /// Each lane takes the lane that the low three bits of `order` name.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn permuted(self, order: Self) -> Self {
        Self(L::permute(self.0, &(order & 7).to_array()))
    }
    /// Adds one where `mask` holds.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn tally(self, mask: Mask<L>) -> Self {
        Self(L::int_sub(self.0, mask.0))
    }
    /// Moves the lanes whose bit is set to the front, in order.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn packed(self, bits: u8) -> Self {
        Self(L::permute(self.0, &PACKING_ORDERS.0[usize::from(bits)]))
    }
}

impl<L: Lanes> Mask<L> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn none() -> Self {
        Self(Zeroable::zeroed())
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn from_bits(bits: u8) -> Self {
        let own = Ints::<L>::new([1, 2, 4, 8, 16, 32, 64, 128]);
        (own & u32::from(bits)).eq(own)
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn any(self) -> bool {
        self.bits() != 0
    }
    /// All ones where the mask holds, and zero elsewhere.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn to_ints(self) -> Ints<L> {
        Ints(self.0)
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn select_ints(self, yes: impl Into<Ints<L>>, no: impl Into<Ints<L>>) -> Ints<L> {
        Ints(L::select(self.0, yes.into().0, no.into().0))
    }
    /// One bit for each lane, with lane 0 lowest.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn bits(self) -> u8 {
        L::bits(self.0)
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn select(self, yes: impl Into<Floats<L>>, no: impl Into<Floats<L>>) -> Floats<L> {
        Floats(L::select(self.0, yes.into().0, no.into().0))
    }
}

/// As `array::from_fn`, but sure to be inlined and unrolled.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn each_lane<T>(item: impl Fn(usize) -> T) -> [T; LANES] {
    [item(0), item(1), item(2), item(3), item(4), item(5), item(6), item(7)]
}

/// The positions of the set bits, lowest first.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn set_bits(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut bits = bits.into();
    core::iter::from_fn(
        #[inline(always)]
        move || {
            let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            lowest
        },
    )
}

#[repr(align(32))]
struct Orders([[u32; LANES]; 256]);

/// For each mask, the lanes whose bits are set.
static PACKING_ORDERS: Orders = {
    let mut orders = [[0; LANES]; 256];
    let mut bits = 0;
    while bits < 256 {
        let (mut rest, mut slot) = (bits as u8, 0);
        while rest != 0 {
            orders[bits][slot] = rest.trailing_zeros();
            (rest, slot) = (rest & (rest - 1), slot + 1);
        }
        bits += 1;
    }
    Orders(orders)
};

impl<L: Lanes> From<f32> for Floats<L> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn from(value: f32) -> Self {
        Self::splat(value)
    }
}

impl<L: Lanes> From<u32> for Ints<L> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn from(value: u32) -> Self {
        Self::splat(value)
    }
}

macro_rules! operators {
    ($lanes:ident: $($operator:ident $method:ident $backend:ident),*) => {$(
        impl<L: Lanes, R: Into<Self>> $operator<R> for $lanes<L> {
            type Output = Self;
            #[cfg_attr(not(unoptimised), inline(always))]
            fn $method(self, other: R) -> Self {
                Self(L::$backend(self.0, other.into().0))
            }
        }
    )*};
}

operators!(Floats: Add add add, Sub sub sub, Mul mul mul, Div div div);
operators!(Ints: Add add int_add, Sub sub int_sub, Mul mul int_mul, BitAnd bitand and, BitOr bitor or, BitXor bitxor xor);
operators!(Mask: BitAnd bitand and, BitOr bitor or, BitXor bitxor xor);

impl<L: Lanes> Neg for Floats<L> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn neg(self) -> Self {
        (self.to_bits() ^ 0x8000_0000).as_floats()
    }
}

impl<L: Lanes> Not for Mask<L> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn not(self) -> Self {
        self ^ Self(Ints::<L>::splat(u32::MAX).0)
    }
}

impl<L: Lanes> Shl<u32> for Ints<L> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn shl(self, by: u32) -> Self {
        Self(L::shift_left(self.0, by))
    }
}

impl<L: Lanes> Shr<u32> for Ints<L> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn shr(self, by: u32) -> Self {
        Self(L::shift_right(self.0, by))
    }
}
