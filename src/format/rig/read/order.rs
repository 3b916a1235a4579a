//! Puts clips and composites in an order in which each can be built from earlier ones.

use super::Result;
use super::field::Field;

/// The things that one thing holds: the index of each, and the field that names it.
pub(super) type Needs<'a> = Vec<(usize, Field<'a>)>;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    Open,
    Done,
}

/// Every index, each after all that it needs. A cycle is refused, with the names of its `kind`.
///
/// It keeps its own stack, so a chain of any length is safe.
pub(super) fn innermost_first<'a>(
    kind: &str,
    needs: &[Needs],
    name: impl Fn(usize) -> &'a str,
) -> Result<Vec<usize>> {
    let (mut states, mut order) = (vec![State::Unseen; needs.len()], Vec::new());
    for start in 0..needs.len() {
        if states[start] == State::Done {
            continue;
        }
        let mut path = vec![(start, needs[start].iter())];
        while let Some((current, rest)) = path.last_mut() {
            states[*current] = State::Open;
            match rest.find(|(needed, _)| states[*needed] != State::Done) {
                None => {
                    states[*current] = State::Done;
                    order.push(*current);
                    path.pop();
                }
                Some(&(needed, field)) if states[needed] == State::Open => {
                    let open = path.iter().map(|&(index, _)| index);
                    let cycle = open.skip_while(|&index| index != needed).map(&name);
                    let cause = cycle_of(kind, cycle.collect());
                    return Err(field.error(cause, "remove this step of the cycle"));
                }
                Some(&(needed, _)) => path.push((needed, needs[needed].iter())),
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
