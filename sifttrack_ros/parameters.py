"""The library's settings as ROS parameters."""

from collections.abc import Sequence
from typing import Any

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor, SetParametersResult
from rclpy.exceptions import InvalidParameterValueException, ParameterException
from rclpy.node import Node
from rclpy.parameter import Parameter

from sifttrack.errors import InputError
from sifttrack.settings import Settings
from sifttrack.settings.declare import Declaration
from sifttrack_ros.topic_checks import check_topic


def declare_fixed(node: Node, name: str, default: Any, meaning: str) -> Any:
    """The value of a parameter that is read once, at the start."""
    try:
        return node.declare_parameter(name, default, ParameterDescriptor(description=meaning, read_only=True)).value
    except ParameterException as error:
        raise InputError(f"parameter {name}: {error}") from error


def declare_topic(node: Node, name: str, default: str, meaning: str) -> str:
    topic: str = declare_fixed(node, name, default, meaning)
    check_topic(topic, f"parameter {name}")
    return topic


class Tuning:
    """Declares checked parameters, and passes each accepted value on."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._declared: dict[str, tuple[Declaration, Any]] = {}
        node.add_on_set_parameters_callback(self._check)
        node.add_post_set_parameters_callback(self._apply)

    def declare(self, name: str, declaration: Declaration, value: Any, store: Any) -> None:
        """`store(name, value)` is called now, and after each change."""
        self._declared[name] = declaration, store
        try:
            self._node.declare_parameter(name, value, _descriptor(declaration))
        except InvalidParameterValueException as error:
            raise InputError(str(error)) from error

    def declare_sections(self, settings: Settings, sections: Sequence[str]) -> None:
        """The room file's values are the defaults."""
        for name, declaration in settings.declarations().items():
            if name.partition(".")[0] in sections:
                self.declare(name, declaration, settings.get(name), settings.set)

    def _check(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            for parameter in parameters:
                if parameter.name in self._declared:
                    self._declared[parameter.name][0].checked(parameter.name, parameter.value)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _apply(self, parameters: list[Parameter]) -> None:
        for parameter in parameters:
            if parameter.name in self._declared:
                declaration, store = self._declared[parameter.name]
                store(parameter.name, declaration.checked(parameter.name, parameter.value))


def _descriptor(declaration: Declaration) -> ParameterDescriptor:
    unit = f" Unit: {declaration.unit}." if declaration.unit else ""
    # Dynamic typing lets `2` stand for `2.0`. The declaration checks the type.
    descriptor = ParameterDescriptor(
        description=declaration.meaning + unit, read_only=not declaration.live, dynamic_typing=True
    )
    default, allowed = declaration.default, declaration.allowed
    if isinstance(default, str):
        descriptor.additional_constraints = "one of " + ", ".join(allowed)
    elif isinstance(default, float):
        descriptor.floating_point_range = [FloatingPointRange(from_value=float(allowed[0]), to_value=float(allowed[1]))]
    elif not isinstance(default, bool):
        descriptor.integer_range = [IntegerRange(from_value=allowed[0], to_value=allowed[1], step=1)]
    return descriptor
