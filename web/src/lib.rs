//! `oddsworks::live` for JavaScript. Values cross as JSON, and so does the `Problem` that is thrown.

use oddsworks::Error;
use oddsworks::live::{self, Input, Problem};
use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;

fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("plain data")
}

fn thrown(error: Error) -> String {
    json(Problem::of(&error))
}

fn read(input: &str) -> Result<Input, String> {
    serde_json::from_str(input).map_err(|cause| thrown(Error::failed(cause)))
}

#[wasm_bindgen]
pub fn vocabulary() -> String {
    json(live::vocabulary())
}

#[wasm_bindgen]
pub fn outline(input: &str) -> Result<String, String> {
    read(input)?.outline().map(json).map_err(thrown)
}

#[wasm_bindgen]
pub fn trace(input: &str, seed: u32) -> Result<String, String> {
    read(input)?.trace(seed.into()).map_err(thrown)
}

#[wasm_bindgen]
pub struct Session(live::Session);

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(input: &str) -> Result<Self, String> {
        live::Session::open(&read(input)?).map(Self).map_err(thrown)
    }

    pub fn solve(&mut self) -> Result<bool, String> {
        self.0.solve().map_err(thrown)
    }

    pub fn play(&mut self, index: u32, count: u32, seconds: f64) -> Result<String, String> {
        self.0.play(index.into(), count.into(), seconds).map_err(thrown)
    }

    pub fn absorb(&mut self, counts: &str) -> Result<(), String> {
        self.0.absorb(counts).map_err(thrown)
    }

    pub fn advance(&mut self) -> Result<String, String> {
        self.0.advance().map(json).map_err(thrown)
    }

    pub fn show(&mut self) -> Result<String, String> {
        self.0.show().map(json).map_err(thrown)
    }
}
