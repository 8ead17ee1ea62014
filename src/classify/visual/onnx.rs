//! As much of ONNX's schema as a plain convolutional network needs.

use prost::Message;

const FLOAT_TENSOR: i32 = 1;

#[derive(Clone, PartialEq, Message)]
struct ModelProto {
    #[prost(int64, tag = "1")]
    ir_version: i64,
    #[prost(message, required, tag = "7")]
    graph: Graph,
}

#[derive(Clone, PartialEq, Message)]
pub struct Graph {
    #[prost(message, repeated, tag = "1")]
    nodes: Vec<Node>,
    #[prost(message, repeated, tag = "5")]
    constants: Vec<Tensor>,
    #[prost(message, repeated, tag = "11")]
    inputs: Vec<Named>,
    #[prost(message, repeated, tag = "12")]
    outputs: Vec<Named>,
}

#[derive(Clone, PartialEq, Message)]
struct Named {
    #[prost(string, tag = "1")]
    name: String,
}

#[derive(Clone, PartialEq, Message)]
struct Node {
    #[prost(string, repeated, tag = "1")]
    inputs: Vec<String>,
    #[prost(string, tag = "2")]
    output: String,
    #[prost(string, tag = "4")]
    operator: String,
    #[prost(message, repeated, tag = "5")]
    attributes: Vec<Attribute>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Attribute {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(float, optional, tag = "2")]
    real: Option<f32>,
    #[prost(int64, optional, tag = "3")]
    whole: Option<i64>,
    #[prost(int64, repeated, packed = "false", tag = "8")]
    ints: Vec<i64>,
}

#[derive(Clone, PartialEq, Message)]
struct Tensor {
    #[prost(int64, repeated, packed = "false", tag = "1")]
    shape: Vec<i64>,
    #[prost(int32, tag = "2")]
    data_type: i32,
    #[prost(string, tag = "8")]
    name: String,
    #[prost(bytes = "vec", tag = "9")]
    data: Vec<u8>,
}

impl Attribute {
    pub fn float(name: &str, value: f32) -> Self {
        Self { name: name.into(), real: Some(value), ..Self::default() }
    }

    pub fn int(name: &str, value: usize) -> Self {
        Self { name: name.into(), whole: Some(value as i64), ..Self::default() }
    }

    pub fn ints(name: &str, values: &[usize]) -> Self {
        Self { name: name.into(), ints: values.iter().map(|&value| value as i64).collect(), ..Self::default() }
    }
}

/// Each method that makes a value gives its name.
impl Graph {
    pub fn input(&mut self) -> String {
        self.inputs.push(Named { name: "input".into() });
        "input".into()
    }

    pub fn output(&mut self, name: String) {
        self.outputs.push(Named { name });
    }

    pub fn constant(&mut self, shape: &[usize], values: impl Iterator<Item = f32>) -> String {
        let (name, shape) =
            (format!("constant{}", self.constants.len()), shape.iter().map(|&size| size as i64).collect());
        let data = values.map(f32::to_le_bytes).collect::<Vec<_>>().into_flattened();
        self.constants.push(Tensor { shape, data_type: FLOAT_TENSOR, name: name.clone(), data });
        name
    }

    pub fn apply(&mut self, operator: &str, inputs: &[&str], attributes: Vec<Attribute>) -> String {
        let (output, inputs) = (format!("value{}", self.nodes.len()), inputs.iter().map(|&name| name.into()).collect());
        self.nodes.push(Node { inputs, output: output.clone(), operator: operator.into(), attributes });
        output
    }

    pub fn into_file(self) -> Vec<u8> {
        ModelProto { ir_version: 8, graph: self }.encode_to_vec()
    }
}
