//! MobileNetV4-Conv-Small (Qin and others, 2024), with its publisher's weights, run by rten.

use std::sync::Arc;

use rten::{ModelOptions, RunOptions, ThreadPool, Value};
use safetensors::SafeTensors;
use sha2::{Digest, Sha256};

use super::{
    onnx::{Attribute, Graph},
    pixels::Pixels,
};

const INPUT_SIDE: usize = 224;
/// ImageNet's, by channel.
const MEANS_AND_SPREADS: [(f32, f32); 3] = [(0.485, 0.229), (0.456, 0.224), (0.406, 0.225)];
const BATCH_NORM_EPSILON: f32 = 1e-5;
/// The mean of each bottleneck's output, which tells of textures and parts, and then the last layer.
pub const FEATURE_GROUPS: [usize; 2] = [6 * 96 + 6 * 128, 1280];

/// Which weights these are. The Makefile reads the same file.
pub struct Pin {
    pub repository: &'static str,
    pub revision: &'static str,
    sha256: &'static str,
}

impl Pin {
    pub const FILE: &str = "model.safetensors";

    pub fn current() -> Self {
        let mut lines = include_str!("../../../www/models/encoder.pin").lines();
        let [repository, revision, sha256] = std::array::from_fn(|_| lines.next().unwrap_or_default());
        Self { repository, revision, sha256 }
    }

    /// The SVM would give wrong types on the features of any other weights.
    pub fn check(&self, weights: &[u8]) -> Result<(), String> {
        let digest: String = Sha256::digest(weights).iter().map(|byte| format!("{byte:02x}")).collect();
        if digest == self.sha256 { Ok(()) } else { Err(format!("these are not the weights of {}", self.repository)) }
    }
}

pub struct Encoder {
    network: rten::Model,
}

impl Encoder {
    pub fn new(weights: &[u8]) -> Result<Self, String> {
        let tensors = SafeTensors::deserialize(weights).map_err(|error| error.to_string())?;
        let graph =
            Builder { tensors, graph: Graph::default() }.network().ok_or("the encoder's weights lack a layer")?;
        let operators = rten::op_registry!(Conv, Add, LeakyRelu, GlobalAveragePool);
        let network = ModelOptions::with_ops(operators).enable_optimization(false).load(graph.into_file());
        Ok(Self { network: network.map_err(|error| error.to_string())? })
    }

    pub fn features(&self, pixels: &Pixels) -> Vec<f32> {
        thread_local! {
            /// Pictures already run side by side, one to a thread.
            static ONE_THREAD: Arc<ThreadPool> = Arc::new(ThreadPool::with_num_threads(1));
        }
        let (large, mut planes) = (pixels.enlarged(INPUT_SIDE), Vec::with_capacity(3 * INPUT_SIDE * INPUT_SIDE));
        for (channel, (mean, spread)) in MEANS_AND_SPREADS.into_iter().enumerate() {
            let (scale, shift) = (1.0 / (255.0 * spread), mean / spread);
            planes.extend(large.rgba().iter().map(|pixel| f32::from(pixel[channel]) * scale - shift));
        }
        let input = Value::from_shape([1, 3, INPUT_SIDE, INPUT_SIDE], planes).expect("the planes fill their shape");
        let options = RunOptions::default().with_thread_pool(Some(ONE_THREAD.with(Arc::clone)));
        let outputs = self.network.run(
            vec![(self.network.input_ids()[0], input.into())],
            self.network.output_ids(),
            Some(options),
        );
        let values = |output: Value| output.into_shape_vec::<f32, 4>().expect("each output is a map of floats").1;
        outputs.expect("the input has the network's shape").into_iter().flat_map(values).collect()
    }
}

struct Builder<'a> {
    tensors: SafeTensors<'a>,
    graph: Graph,
}

impl Builder<'_> {
    fn network(mut self) -> Option<Graph> {
        let input = self.graph.input();
        let mut map = self.rectified(&input, "conv_stem", "bn1", 2)?;
        for (block, stride) in [("0.0", 2), ("0.1", 1), ("1.0", 2), ("1.1", 1)] {
            map = self.rectified(&map, &format!("blocks.{block}.conv"), &format!("blocks.{block}.bn1"), stride)?;
        }
        for (stage, block) in [2, 3].into_iter().flat_map(|stage| (0..6).map(move |block| (stage, block))) {
            let changed = self.bottleneck(&map, &format!("blocks.{stage}.{block}"), if block == 0 { 2 } else { 1 })?;
            map = if block == 0 { changed } else { self.graph.apply("Add", &[&changed, &map], vec![]) };
            let mean = self.graph.apply("GlobalAveragePool", &[&map], vec![]);
            self.graph.output(mean);
        }
        map = self.rectified(&map, "blocks.4.0.conv", "blocks.4.0.bn1", 1)?;
        let mean = self.graph.apply("GlobalAveragePool", &[&map], vec![]);
        let head = self.rectified(&mean, "conv_head", "norm_head", 1)?;
        self.graph.output(head);
        Some(self.graph)
    }

    /// Its two depthwise layers are there only in some blocks.
    fn bottleneck(&mut self, input: &str, block: &str, stride: usize) -> Option<String> {
        let layer = |name: &str| (format!("{block}.{name}.conv"), format!("{block}.{name}.bn"));
        let [start, widen, middle, narrow] = ["dw_start", "pw_exp", "dw_mid", "pw_proj"].map(layer);
        let map = self.convolved(input, &start.0, &start.1, 1).unwrap_or_else(|| input.to_owned());
        let map = self.rectified(&map, &widen.0, &widen.1, 1)?;
        let map = self.rectified(&map, &middle.0, &middle.1, stride).unwrap_or(map);
        self.convolved(&map, &narrow.0, &narrow.1, 1)
    }

    fn rectified(&mut self, input: &str, layer: &str, norm: &str, stride: usize) -> Option<String> {
        let map = self.convolved(input, layer, norm, stride)?;
        // rten's plain Relu is not vectorised in WebAssembly.
        Some(self.graph.apply("LeakyRelu", &[&map], vec![Attribute::float("alpha", 0.0)]))
    }

    /// With its batch normalisation folded in.
    fn convolved(&mut self, input: &str, layer: &str, norm: &str, stride: usize) -> Option<String> {
        let tensor = |name: String| {
            let view = self.tensors.tensor(&name).ok()?;
            let values: Vec<f32> = view.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
            Some((view.shape().to_vec(), values))
        };
        let (shape, weights) = tensor(format!("{layer}.weight"))?;
        let [gains, shifts, means, variances] =
            ["weight", "bias", "running_mean", "running_var"].map(|part| Some(tensor(format!("{norm}.{part}"))?.1));
        let scales: Vec<f32> = gains?
            .iter()
            .zip(variances?)
            .map(|(gain, variance)| gain / (variance + BATCH_NORM_EPSILON).sqrt())
            .collect();
        let &[filters, depth, side, _] = shape.as_slice() else { return None };
        let scaled = weights
            .chunks(depth * side * side)
            .zip(&scales)
            .flat_map(|(filter, scale)| filter.iter().map(move |weight| weight * scale));
        let weights = self.graph.constant(&shape, scaled);
        let biases = shifts?.into_iter().zip(means?).zip(&scales).map(|((shift, mean), scale)| shift - mean * scale);
        let biases = self.graph.constant(&[filters], biases);
        let attributes = vec![
            Attribute::ints("kernel_shape", &[side; 2]),
            Attribute::ints("strides", &[stride; 2]),
            Attribute::ints("pads", &[side / 2; 4]),
            Attribute::int("group", if depth == 1 { filters } else { 1 }),
        ];
        Some(self.graph.apply("Conv", &[input, &weights, &biases], attributes))
    }
}
