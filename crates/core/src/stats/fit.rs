//! Summaries of a convergence study, each with its own standard error.

#[derive(Debug, Clone, Copy)]
pub struct Measured {
    pub value: f64,
    pub std_error: f64,
}

impl Measured {
    /// The square root, with its standard error by the delta method.
    pub fn root(self) -> Self {
        let value = self.value.sqrt();
        Self { value, std_error: if value > 0.0 { self.std_error / (2.0 * value) } else { 0.0 } }
    }
}

/// The mean of at least two independent values.
pub fn mean_of(values: &[f64]) -> Measured {
    let count = values.len() as f64;
    let value = values.iter().sum::<f64>() / count;
    let spread: f64 = values.iter().map(|each| (each - value) * (each - value)).sum();
    Measured { value, std_error: (spread / (count - 1.0) / count).sqrt() }
}

/// The least-squares slope through independent measurements, each at its `x`.
pub fn slope(points: &[(f64, Measured)]) -> Option<Measured> {
    let centre = points.iter().map(|point| point.0).sum::<f64>() / points.len() as f64;
    let mut spread = 0.0;
    let mut rise = 0.0;
    let mut variance = 0.0;
    for (x, y) in points {
        spread += (x - centre).powi(2);
        rise += (x - centre) * y.value;
        variance += ((x - centre) * y.std_error).powi(2);
    }
    (spread > 0.0).then(|| Measured { value: rise / spread, std_error: variance.sqrt() / spread })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slope_carries_the_errors_of_its_points() {
        let point = |x, value| (x, Measured { value, std_error: 0.1 });
        let fitted = slope(&[point(0.0, 3.0), point(2.0, 2.0)]).unwrap();
        assert_eq!(fitted.value, -0.5);
        assert!((fitted.std_error - 0.02f64.sqrt() / 2.0).abs() < 1e-15);
        assert!(slope(&[point(1.0, 1.0)]).is_none());
    }
}
