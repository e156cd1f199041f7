//! Sprague-Grundy values over the state graph, and Smith's where it has cycles.

use petgraph::graph::NodeIndex;

use super::components::each_component;
use super::state_graph::{self, ABSENT, StateGraph};
use crate::diagnostic::{Error, Result};
use crate::engines::engine::Context;
use crate::engines::space::{Contents, Link, Node, Space};
use crate::theory::labelling::Component;

/// Solves the nodes of `roots` and all that they reach, and says whether a position repeats among those.
pub fn evaluate(space: &Space, roots: &[Link], context: &Context<'_>) -> Result<bool> {
    space.walk(|| {
        let graph = state_graph::build(space, roots, context, |node, links| match space.is_solved(node) {
            true => Ok(()),
            false => space.settle_or_expand(node, context, links).map(drop),
        })?;
        let mut links = Vec::new();
        let mut cyclic = false;
        each_component(&graph, context.budget, |members| match *members {
            [vertex] if !graph.contains_edge(vertex, vertex) => {
                if let Some(node) = graph[vertex].filter(|&node| !space.is_solved(node)) {
                    state_graph::options(&graph, vertex, &mut links);
                    space.settle_from(node, &links);
                }
                Ok(())
            }
            _ => {
                cyclic = true;
                label(space, &graph, members, context)
            }
        })?;
        Ok(cyclic)
    })
}

/// Gives values to positions that can all reach one another. All else that they reach is solved.
fn label(space: &Space, graph: &StateGraph, members: &[NodeIndex], context: &Context<'_>) -> Result<()> {
    let mut positions: Vec<(NodeIndex, Node)> = members.iter().filter_map(|&at| Some((at, graph[at]?))).collect();
    // In the order of building, the edges lie in order in memory.
    positions.sort_unstable();
    // The map from nodes to vertices is free again, and has room for every node of the graph.
    let mut numbers = space.vertices.take();
    positions.iter().zip(0..).for_each(|(&(_, node), number)| numbers[node.index()] = number);
    let component = component(space, graph, (&positions, &numbers), context);
    positions.iter().for_each(|&(_, node)| numbers[node.index()] = ABSENT);
    space.vertices.set(numbers);
    for (position, value) in component?.label(context.budget)? {
        space.settle(positions[position as usize].1, value);
    }
    Ok(())
}

/// The moves of `positions`. `numbers` has the place of each of their nodes among them.
fn component(
    space: &Space,
    graph: &StateGraph,
    (positions, numbers): (&[(NodeIndex, Node)], &[u32]),
    context: &Context<'_>,
) -> Result<Component> {
    let mut component = Component { size: positions.len(), ..Component::default() };
    let (mut links, mut living) = (Vec::new(), Vec::new());
    for (from, &(vertex, node)) in (0..).zip(positions) {
        state_graph::options(graph, vertex, &mut links);
        context.budget.spend(links.len() as u64)?;
        for option in Link::options(&links) {
            let Some(to) = option.iter().map(|link| numbers[link.node.index()]).find(|&to| to != ABSENT) else {
                component.exits.push((from, space.sum(option)));
                continue;
            };
            if option.len() > 1 || option[0].copies() > 1 {
                living.clear();
                space.push_living(option, context, &mut living)?;
                if living.len() > 1 || living[0].copies() > 1 {
                    return Err(endless_sums(space, node, context));
                }
            }
            component.moves.push((from, to));
        }
    }
    Ok(component)
}

fn endless_sums(space: &Space, node: Node, context: &Context<'_>) -> Error {
    let position = space.describe(node, context);
    let error = Error::invalid(format!("the sums grow without end: a cycle passes through a split of `{position}`"))
        .note("one of the parts that it splits into can lead back to it, so each round of the cycle adds a part")
        .help("make every part of a split smaller than the whole");
    match space.contents(node, context) {
        Contents::Part(game, _) => error.at(&context.program().game(game).span),
        Contents::Joint(..) => error,
    }
}
