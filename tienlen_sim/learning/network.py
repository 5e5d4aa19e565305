"""The network: the sum of a row for each feature, two rectified layers, and a few outputs."""

from tienlen_sim.engine.native.functions import inlined, primitive
from tienlen_sim.engine.native.machine import lower_identity, lowest_bit, without_lowest_bit
from tienlen_sim.engine.native.structs import Array, Byte, Struct, inline
from tienlen_sim.engine.native.vectors import (
    Narrow,
    Wide,
    lanes_of,
    positive_lanes,
    total,
    where_positive,
    wide_of,
    zeros_like,
)
from tienlen_sim.learning.features import (
    CRITIC_FEATURES,
    POLICY_FEATURES,
    READER_FEATURES,
    Features,
)
from tienlen_sim.learning.first_look import FirstLook
from tienlen_sim.rules import MAX_PLAYERS

POLICY, CRITIC, READER = range(3)
NETWORKS = 3


class Network(Struct):
    """Also holds a gradient, with a number for each weight. Its size is a whole count of `Wide`."""

    mixing: Array[Narrow] = inline(Wide.lanes)  # from each unit of the first layer to the second
    bias: Narrow
    outputs: Array[Narrow] = inline(7)
    rows: Array[Wide] = inline(max(POLICY_FEATURES, CRITIC_FEATURES, READER_FEATURES))


class Model(Struct):
    """The policy scores moves, the critic what seats have yet to gain, and the reader hands."""

    networks: Array[Network] = inline(NETWORKS)
    first_look: Array[FirstLook] = inline(1)
    par: float  # the points that 0 from the critic stands for
    unit: float  # and those of each step from there
    lead_worth: float  # what opening the next deal is worth to a winner, in points
    pride: Array[float] = inline(MAX_PLAYERS)  # for each place, in units; see `rewards`
    rules_key: int  # of the table that it was trained for
    look_margin: float  # of the first look, which only the shipped weights have; else 0


@primitive(lower_identity)
def model_in(memory: Array[Byte]) -> Model:
    return Model(memory.address, memory.owners)


@inlined
def sum_rows(network: Network, features: Features) -> Wide:
    """The first layer, before it is rectified."""
    return add_rows(network, features, zeros_like(network.rows[0]))


@inlined
def add_rows(network: Network, features: Features, first: Wide) -> Wide:
    for index in range(features.count):
        first = first + network.rows[features.numbers[index]]
    return first


@inlined
def subtract_rows(network: Network, features: Features, first: Wide) -> Wide:
    for index in range(features.count):
        first = first - network.rows[features.numbers[index]]
    return first


@inlined
def second_layer(network: Network, first: Wide) -> Narrow:
    """Most units of the first layer are off, so only those that fire are visited."""
    units, second = lanes_of(first), network.bias
    firing = positive_lanes(first)
    while firing:
        unit = lowest_bit(firing)
        second = second + network.mixing[unit] * units[unit]
        firing = without_lowest_bit(firing)
    return where_positive(second, second)


@inlined
def output(network: Network, second: Narrow, index: int) -> float:
    return total(second * network.outputs[index])


# Backpropagation.


@inlined
def back_from_output(
    network: Network, gradient: Network, second: Narrow, index: int, derivative: float
) -> Narrow:
    """Add one output's part to the gradient, and return the second layer's."""
    gradient.outputs[index] = gradient.outputs[index] + second * derivative
    return where_positive(network.outputs[index] * derivative, second)


@inlined
def back_from_second(network: Network, gradient: Network, first: Wide, gradients: Narrow) -> Wide:
    """Add the second layer's part to the gradient, and return the first layer's gradients."""
    gradient.bias = gradient.bias + gradients
    units, first_gradients = lanes_of(first), lanes_of(zeros_like(first))
    firing = positive_lanes(first)
    while firing:
        unit = lowest_bit(firing)
        gradient.mixing[unit] = gradient.mixing[unit] + gradients * units[unit]
        first_gradients[unit] = total(network.mixing[unit] * gradients)
        firing = without_lowest_bit(firing)
    return wide_of(first_gradients)


@inlined
def back_from_first(gradient: Network, features: Features, gradients: Wide) -> None:
    for index in range(features.count):
        row = features.numbers[index]
        gradient.rows[row] = gradient.rows[row] + gradients
