//! What a document says about its own renders.

use crate::Time;

fields! {
    /// Defaults for a render. What the render itself is told comes first.
    pub struct Delivery {
        /// The format of a render that names none, such as `gif`.
        format: Option<String>,
        /// x264's rate factor, from 1 to 51.
        crf: Option<u32>,
        /// A factor to scale the result by.
        scale: Option<f64>,
        /// The time of a JPEG that is written beside a video.
        poster: Option<Time>,
    }
}

object!(Delivery, "output");
