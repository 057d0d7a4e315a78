//! A vector of `f32` with arithmetic operators and elementary functions.

use std::ops::{Add, Div, Mul, Sub};

use pulp::Simd;

use crate::column::Block;

#[derive(Clone, Copy)]
pub struct Lanes<S: Simd> {
    simd: S,
    pub raw: S::f32s,
}

#[inline(always)]
pub fn vectors<S: Simd>(column: &[Block]) -> &[S::f32s] {
    bytemuck::cast_slice(column)
}

#[inline(always)]
pub fn vectors_mut<S: Simd>(column: &mut [Block]) -> &mut [S::f32s] {
    bytemuck::cast_slice_mut(column)
}

macro_rules! operator {
    ($operator:ident, $method:ident, $instruction:ident) => {
        impl<S: Simd> $operator for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with(self.simd.$instruction(self.raw, other.raw))
            }
        }
        impl<S: Simd> $operator<f32> for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(self.constant(other))
            }
        }
    };
}
operator!(Add, add, add_f32s);
operator!(Sub, sub, sub_f32s);
operator!(Mul, mul, mul_f32s);
operator!(Div, div, div_f32s);

/// Adding this leaves the nearest integer in the low bits of a float.
pub const ROUNDER: f32 = 12_582_912.0;
const MANTISSA_BITS: u32 = 23;
/// Minimax fit of 2^x on [-1/2, 1/2], with relative error below 2e-7.
const EXP2: [f32; 6] =
    [1.0, std::f32::consts::LN_2, 0.240_222_81, 0.055_505_6, 0.009_669_71, 0.001_330_025_1];
/// Minimax fit of 2^x there by (a + x² + bx) / (a + x² − bx), with relative error below 5e-7.
const EXP2_RATIO: [f32; 2] = [25.039_106, 8.677_839];
/// The series of 2 atanh(s) / s in s².
const ATANH: [f32; 5] = [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0];

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn new(simd: S, raw: S::f32s) -> Self {
        Self { simd, raw }
    }

    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Self::new(simd, simd.splat_f32s(value))
    }

    #[inline(always)]
    fn with(self, raw: S::f32s) -> Self {
        Self::new(self.simd, raw)
    }

    #[inline(always)]
    pub fn constant(self, value: f32) -> Self {
        Self::splat(self.simd, value)
    }

    #[inline(always)]
    pub fn mul_add(self, factor: Self, term: Self) -> Self {
        self.with(self.simd.mul_add_e_f32s(self.raw, factor.raw, term.raw))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        self.with(self.simd.abs_f32s(self.raw))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.with(self.simd.max_f32s(self.raw, other.raw))
    }

    #[inline(always)]
    pub fn clamp(self, low: f32, high: f32) -> Self {
        let raised = self.max(self.constant(low));
        self.with(self.simd.min_f32s(raised.raw, self.constant(high).raw))
    }

    #[inline(always)]
    pub fn if_negative(self, then: Self, otherwise: Self) -> Self {
        let negative = self.simd.less_than_f32s(self.raw, self.constant(0.0).raw);
        self.with(self.simd.select_f32s(negative, then.raw, otherwise.raw))
    }

    #[inline(always)]
    pub fn if_nan(self, then: Self, otherwise: Self) -> Self {
        let present = self.simd.equal_f32s(self.raw, self.raw);
        self.with(self.simd.select_f32s(present, otherwise.raw, then.raw))
    }

    #[inline(always)]
    pub fn sum(self) -> f64 {
        f64::from(self.simd.reduce_sum_f32s(self.raw))
    }

    #[inline(always)]
    pub fn largest(self) -> f32 {
        self.simd.reduce_max_f32s(self.raw)
    }

    #[inline(always)]
    pub fn polynomial<const N: usize>(self, coefficients: [f32; N]) -> Self {
        let mut value = self.constant(coefficients[N - 1]);
        for i in (0..N - 1).rev() {
            value = value.mul_add(self, self.constant(coefficients[i]));
        }
        value
    }

    /// 2^x, for |x| at most 125.
    #[inline(always)]
    pub fn exp2(self) -> Self {
        let shifted = self + ROUNDER;
        (self - (shifted - ROUNDER)).polynomial(EXP2).times_power_of_two(shifted)
    }

    /// 2^x as a numerator and a denominator, which is cheaper where a division follows anyway.
    #[inline(always)]
    pub fn exp2_ratio(self) -> [Self; 2] {
        let [a, b] = EXP2_RATIO;
        let shifted = self + ROUNDER;
        let x = self - (shifted - ROUNDER);
        let even = x.mul_add(x, self.constant(a));
        let above = x.mul_add(self.constant(b), even);
        [above.times_power_of_two(shifted), x.mul_add(self.constant(-b), even)]
    }

    /// `shifted` is the power plus [`ROUNDER`].
    #[inline(always)]
    fn times_power_of_two(self, shifted: Self) -> Self {
        let simd = self.simd;
        let exponent = simd.wrapping_dyn_shl_u32s(shifted.bits(), simd.splat_u32s(MANTISSA_BITS));
        self.with_bits(simd.add_u32s(self.bits(), exponent))
    }

    /// e^x for x at most zero, never below 2^-100 so that products stay normal numbers.
    #[inline(always)]
    pub fn exp_of_negative(self) -> Self {
        (self * std::f32::consts::LOG2_E).clamp(-100.0, 0.0).exp2()
    }

    /// The natural logarithm of a positive normal number.
    #[inline(always)]
    pub fn ln(self) -> Self {
        let simd = self.simd;
        let shift = simd.splat_u32s(MANTISSA_BITS);
        let one = simd.splat_u32s(1f32.to_bits());
        // Scaling by √2 first puts the mantissa in [1/√2, √2], where the series is short.
        let biased = simd.wrapping_dyn_shr_u32s((self * std::f32::consts::SQRT_2).bits(), shift);
        let scale = simd.sub_u32s(one, simd.wrapping_dyn_shl_u32s(biased, shift));
        let mantissa = self.with_bits(simd.add_u32s(self.bits(), scale));
        let rounder = simd.splat_u32s(ROUNDER.to_bits());
        let exponent = self.with_bits(simd.add_u32s(biased, rounder)) - (ROUNDER + 127.0);
        let s = (mantissa - 1.0) / (mantissa + 1.0);
        s.mul_add((s * s).polynomial(ATANH), exponent * std::f32::consts::LN_2)
    }

    #[inline(always)]
    fn bits(self) -> S::u32s {
        self.simd.transmute_u32s_f32s(self.raw)
    }

    #[inline(always)]
    fn with_bits(self, bits: S::u32s) -> Self {
        self.with(self.simd.transmute_f32s_u32s(bits))
    }
}
