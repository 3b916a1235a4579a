//! Sorts clips and composites topologically, so that each is built after those that it contains.

use super::Result;
use super::field::Field;

/// What one clip or composite contains: the index of each item, and the field that names it.
pub(super) type Dependencies<'a> = Vec<(usize, Field<'a>)>;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Unseen,
    Open,
    Done,
}

/// Every index, after all its dependencies. A cycle is an error, whose message uses `kind`.
///
/// This depth-first search keeps its own stack, so a long chain cannot overflow the call stack.
pub(super) fn innermost_first<'a>(
    kind: &str,
    dependencies: &[Dependencies],
    name: impl Fn(usize) -> &'a str,
) -> Result<Vec<usize>> {
    let (mut states, mut order) = (vec![Visit::Unseen; dependencies.len()], Vec::new());
    for start in 0..dependencies.len() {
        if states[start] == Visit::Done {
            continue;
        }
        let mut path = vec![(start, dependencies[start].iter())];
        while let Some((current, rest)) = path.last_mut() {
            states[*current] = Visit::Open;
            match rest.find(|(needed, _)| states[*needed] != Visit::Done) {
                None => {
                    states[*current] = Visit::Done;
                    order.push(*current);
                    path.pop();
                }
                Some(&(needed, field)) if states[needed] == Visit::Open => {
                    let open = path.iter().map(|&(index, _)| index);
                    let cycle = open.skip_while(|&index| index != needed).map(&name);
                    let cause = cycle_of(kind, cycle.collect());
                    return Err(field.error(cause, "remove this step of the cycle"));
                }
                Some(&(needed, _)) => path.push((needed, dependencies[needed].iter())),
            }
        }
    }
    Ok(order)
}

fn cycle_of(kind: &str, mut names: Vec<&str>) -> String {
    const LISTED: usize = 20;
    let first = names[0];
    if names.len() > LISTED {
        names.splice(LISTED.., ["..."]);
    }
    format!(
        "the {kind} \"{first}\" holds itself, in a cycle: {} > {first}",
        names.join(" > ")
    )
}
