//! The spacing of a die's faces.

use dashu_int::ops::Gcd;

use oddsworks_language::dice::Bounds;

/// A die's distinct faces as `min + step * offset`.
#[derive(Debug)]
pub struct Lattice {
    pub sides: usize,
    pub min: i128,
    pub step: i128,
    /// Each offset, ascending, with its number of faces.
    pub offsets: Vec<(i128, usize)>,
    pub clusterings: Vec<Clustering>,
}

impl Lattice {
    pub fn of(faces: &[i128]) -> Self {
        let mut faces = faces.to_vec();
        faces.sort_unstable();
        let min = faces[0];
        let gaps = faces.iter().map(|face| face.abs_diff(min)).filter(|&gap| gap > 0);
        let step = gaps.reduce(Gcd::gcd).unwrap_or(1) as i128;
        let offsets: Vec<_> =
            faces.chunk_by(i128::eq).map(|run| ((run[0] - min) / step, run.len())).collect();
        Self { sides: faces.len(), min, step, clusterings: clusterings(&offsets), offsets }
    }

    pub fn bounds(&self) -> Bounds {
        let max = self.min + self.step * self.offsets[self.offsets.len() - 1].0;
        Bounds { min: self.min, max }
    }
}

/// Faces in clusters of at most some width. A total is then fixed by how many throws fell in each
/// cluster and by what they add within them, which bounds the number of totals.
#[derive(Debug, Clone)]
pub struct Clustering {
    clusters: f64,
    width: f64,
    multisets: f64,
}

impl Clustering {
    /// Call it for 1, 2, ... throws in turn.
    pub fn totals_after(&mut self, throws: f64) -> f64 {
        self.multisets *= (throws + self.clusters - 1.0) / throws;
        self.multisets * (self.width * throws + 1.0)
    }
}

/// Cuts at none of the gaps between faces, at the few widest, and at all of them.
fn clusterings(offsets: &[(i128, usize)]) -> Vec<Clustering> {
    let mut gaps: Vec<i128> = offsets.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    gaps.sort_unstable_by(|a, b| b.cmp(a));
    let split_above = |&widest: &i128| {
        let clusters = offsets.chunk_by(|a, b| b.0 - a.0 <= widest);
        let width =
            clusters.clone().map(|cluster| cluster[cluster.len() - 1].0 - cluster[0].0).max();
        Clustering {
            clusters: clusters.count() as f64,
            width: width.unwrap_or(0) as f64,
            multisets: 1.0,
        }
    };
    gaps.iter().take(8).chain(&[0]).map(split_above).collect()
}
