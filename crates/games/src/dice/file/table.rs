//! The dice under a header.

use oddsworks_core::error::Result;
use oddsworks_core::input::table::Sheet;
use oddsworks_core::input::{Cell, Line, Separator};

use super::Entry;
use super::header::{Role, roles};
use super::line::{expression, split_line, split_name};
use crate::dice::limits;

pub fn entries(mut table: Sheet) -> Result<Vec<Result<Entry>>> {
    let roles = &roles(&mut table);
    let has_name = roles[0] == Role::Name;
    let only_has_faces = roles[usize::from(has_name)..].iter().all(|&role| role == Role::Face);
    table.runs_on =
        only_has_faces || roles.iter().position(|&it| it == Role::Face) == Some(roles.len() - 1);
    let Sheet { source, separator, .. } = table;
    let rows = table.rows(&limits::DICE)?;
    let has_numbers = |&at: &usize| rows.iter().flatten().any(|row| row[at].is_number());
    let unused = (0..roles.len()).filter(|&at| roles[at] == Role::Unused);
    let statistics = Vec::from_iter(unused.filter(has_numbers));
    let entry = |(&line, row): (&Line, &Result<Vec<Cell>>)| {
        let fits = |row: &Vec<Cell>| {
            let is_split = separator != Separator::Space
                && row.len() == roles.len()
                && !row[1].text.is_empty();
            let has_colon =
                || split_name(line).is_some_and(|(_, rest)| rest.offset <= row[1].offset);
            is_split && !has_colon() && (has_name || row[0].is_number())
        };
        // With only a name and faces, no value can land in the wrong column, so any form of die
        // will do.
        if only_has_faces && (expression(source, line).is_some() || !row.as_ref().is_ok_and(fits)) {
            return split_line(source, line, has_name);
        }
        let row = row.as_ref().map_err(Clone::clone)?;
        let bars = 2 * usize::from(line.text.trim_start().starts_with('|'));
        if let Separator::Char(c) = separator
            && line.text.split(char::from(c)).count() < roles.len() + bars
            && let Some(at) = statistics.iter().find(|&&at| !row[at].is_number())
        {
            let message = format!("this row may lack a face or its `{}`", table.header[*at].text);
            return source.refuse(line.end(), message, "give it every cell, even an empty one");
        }
        let name = roles.iter().position(|&role| role == Role::Name).map(|at| row[at].clone());
        let name = name.map(|it| Cell { text: it.text.trim_end_matches([':', ',']).into(), ..it });
        let is_face = |&at: &usize| roles.get(at).is_none_or(|&role| role == Role::Face);
        let mut faces = Vec::from_iter((0..row.len()).filter(is_face).map(|at| row[at].clone()));
        faces.retain(|cell| !cell.text.is_empty() || !separator.is_spaces());
        while faces.pop_if(|cell| cell.is_missing()).is_some() {}
        Entry::new(source, line, name, faces)
    };
    Ok(table.body.iter().zip(&rows).map(entry).collect())
}
