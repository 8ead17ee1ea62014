//! Logistic regression over a few dense features.

/// Which way a feature may count.
#[derive(Clone, Copy, PartialEq)]
pub enum Sense {
    For,
    Against,
    Either,
}

pub struct Case<const FEATURES: usize> {
    /// The first is the constant 1.
    pub features: [f32; FEATURES],
    pub holds: bool,
    pub weight: f64,
}

pub fn log_odds<const FEATURES: usize>(weights: &[f32; FEATURES], features: &[f32; FEATURES]) -> f32 {
    weights.iter().zip(features).map(|(weight, value)| weight * value).sum()
}

pub fn chance(log_odds: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-log_odds))
}

/// Minimises the weighted log loss plus `ridge·‖w‖²/2` by Newton's method. A weight that comes out against its sense
/// is held at zero, the worst first, and the rest are fitted again.
pub fn fit<const FEATURES: usize>(cases: &[Case<FEATURES>], senses: [Sense; FEATURES], ridge: f64) -> [f32; FEATURES] {
    let (mut weights, mut is_held) = ([0.0f64; FEATURES], [false; FEATURES]);
    loop {
        _ = (0..40).find(|_| newton_step(cases, ridge, &is_held, &mut weights) < 0.01);
        let wrongness = |feature: usize| match senses[feature] {
            Sense::For => -weights[feature],
            Sense::Against => weights[feature],
            Sense::Either => 0.0,
        };
        let wrong = (0..FEATURES).filter(|&feature| wrongness(feature) > 0.0);
        let Some(worst) = wrong.max_by(|&a, &b| wrongness(a).total_cmp(&wrongness(b))) else {
            return weights.map(|weight| weight as f32);
        };
        (is_held[worst], weights[worst]) = (true, 0.0);
    }
}

/// Gives the length of the full step. A long one is shortened, or it could overshoot without end.
fn newton_step<const FEATURES: usize>(
    cases: &[Case<FEATURES>],
    ridge: f64,
    is_held: &[bool; FEATURES],
    weights: &mut [f64; FEATURES],
) -> f64 {
    // Each row of the Hessian, with its part of the gradient.
    let mut system = [([0.0f64; FEATURES], 0.0); FEATURES];
    for (feature, (row, gradient)) in system.iter_mut().enumerate() {
        row[feature] = if feature == 0 { ridge / 100.0 } else { ridge };
        *gradient = row[feature] * weights[feature];
    }
    for case in cases {
        let values: [f64; FEATURES] =
            std::array::from_fn(|feature| if is_held[feature] { 0.0 } else { f64::from(case.features[feature]) });
        let chance =
            1.0 / (1.0 + libm::exp(-values.iter().zip(&*weights).map(|(value, weight)| value * weight).sum::<f64>()));
        for ((row, gradient), own) in system.iter_mut().zip(values).filter(|&(_, own)| own != 0.0) {
            let curvature = case.weight * chance * (1.0 - chance) * own;
            row.iter_mut().zip(&values).for_each(|(cell, value)| *cell += curvature * value);
            *gradient += case.weight * (chance - f64::from(u8::from(case.holds))) * own;
        }
    }
    // The Hessian is positive definite, so elimination needs no pivoting.
    for pivot in 0..FEATURES {
        let (row, gradient) = system[pivot];
        let unit = (row.map(|cell| cell / row[pivot]), gradient / row[pivot]);
        system = system.map(|(row, gradient)| {
            (std::array::from_fn(|column| row[column] - row[pivot] * unit.0[column]), gradient - row[pivot] * unit.1)
        });
        system[pivot] = unit;
    }
    let length = system.iter().map(|(_, step)| step.abs()).fold(0.0, f64::max);
    weights.iter_mut().zip(system).for_each(|(weight, (_, step))| *weight -= step / length.max(1.0));
    length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_odds_of_counted_cases_unless_their_sense_forbids() {
        let case = |value: f32, holds, weight| Case { features: [1.0, value], holds, weight };
        let cases = [case(0.0, true, 200.0), case(0.0, false, 200.0), case(1.0, true, 300.0), case(1.0, false, 100.0)];
        let [bias, slope] = fit(&cases, [Sense::Either; 2], 1e-6);
        assert!(bias.abs() < 1e-3 && (slope - 3f32.ln()).abs() < 1e-3);
        let [bias, slope] = fit(&cases, [Sense::Either, Sense::Against], 1e-6);
        assert!(slope == 0.0 && (chance(bias) - 0.625).abs() < 1e-3);
    }
}
