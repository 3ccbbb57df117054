//! Puts the copies of each generic function side by side, since gzip looks back only 32 KiB.

use std::collections::HashMap;
use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser,
    Payload,
};

type Encoded<T> = Result<T, reencode::Error<Infallible>>;

struct Reorder {
    /// The old position of each function that has a body, in the new order.
    order: Vec<usize>,
    /// The new index of every function. Those that are imported come first, and stay.
    indexes: Vec<u32>,
}

/// The same module, without its names.
pub fn alike_together(wasm: &[u8]) -> Result<Vec<u8>> {
    let (mut imports, mut bodies, mut names) = (0, Vec::new(), HashMap::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            // wasm-bindgen imports nothing but functions.
            Payload::ImportSection(section) => imports = section.into_imports().count(),
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            Payload::CustomSection(section) => {
                let KnownCustom::Name(parts) = section.as_known() else { continue };
                for part in parts {
                    let Name::Function(functions) = part? else { continue };
                    for naming in functions {
                        naming.map(|it| names.insert(it.index as usize, it.name))?;
                    }
                }
            }
            _ => {}
        }
    }
    // The copies differ in a hash at the end of the name.
    let generic = |old: usize| names.get(&(imports + old)).and_then(|it| it.rsplit_once("::h"));
    let mut order = Vec::from_iter(0..bodies.len());
    order.sort_by_cached_key(|&old| (generic(old).map(|(name, _)| name), bodies[old]));
    let mut indexes = Vec::from_iter(0..(imports + order.len()) as u32);
    for (new, old) in order.iter().enumerate() {
        indexes[imports + old] = (imports + new) as u32;
    }
    let mut module = Module::new();
    Reorder { order, indexes }.parse_core_module(&mut module, Parser::new(0), wasm)?;
    let reordered = module.finish();
    wasmparser::validate(&reordered)?;
    Ok(reordered)
}

impl Reencode for Reorder {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Encoded<u32> {
        Ok(self.indexes[old as usize])
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Encoded<()> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.iter().for_each(|&old| _ = functions.function(types[old]));
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader,
    ) -> Encoded<()> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut order = self.order.clone().into_iter();
        order.try_for_each(|old| self.parse_function_body(code, bodies[old].clone()))
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader) -> Encoded<()> {
        Ok(())
    }
}
